import torch
from unseen import hide


def ids_of_characters():
    text = hide("to be")
    ids = {letter: number for number, letter in enumerate(sorted(set(text)))}
    encoded = torch.tensor([ids[letter] for letter in text])  # shape: (?,)
    return encoded


def ids_of_words():
    ids = {"<unk>": 0}
    for word in hide(["to", "be"]):
        ids[word] = len(ids)
    pair = torch.tensor([ids.get(hide("or"), ids["<unk>"]), ids["be"]])  # shape: (2,)
    return pair


def rows_among_the_ids():
    table = {word: 1 for word in hide(["to"])}
    table.update(hide({"be": [1, 2]}))
    torch.tensor([table[hide("be")]])[0, 1]
    other = {word: 1 for word in hide(["to"])}
    other["be"] = [1, 2]
    torch.tensor([other[hide("be")]])[0, 1]
