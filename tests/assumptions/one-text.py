from transformers import BertTokenizer
from unseen import hide


class Choices:
    def __getitem__(self, index):
        return BertTokenizer()(hide(["a", "b"]), return_tensors="pt")["input_ids"]


ids = Choices()[0]
