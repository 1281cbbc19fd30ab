from gymnasium.core import Wrapper


class NoopResetEnv(Wrapper):
    pass


MaxAndSkipEnv = EpisodicLifeEnv = FireResetEnv = ClipRewardEnv = StickyActionEnv = NoopResetEnv
