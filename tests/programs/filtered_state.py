from torch import nn
from unseen import hide


class Net(nn.Module):
    def __init__(self, has_decoder):
        super().__init__()
        self.options = hide(None)
        self.encoder = nn.Linear(2, 2)
        if has_decoder:
            self.decoder = nn.Linear(2, 2)


net = Net(False)
state = net.state_dict()
state.update({key: value for key, value in Net(True).state_dict().items() if key in state})
net.load_state_dict(state)
