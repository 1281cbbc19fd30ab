"""Makes the table of known models from their real files. Run it to add a name or to refresh."""

import json
import sys
from pathlib import Path

from shapecheck.interpreter.models.pretrained import hub, vocabularies
from shapecheck.readers.errors import ReadError

TABLE = Path(hub.__file__).with_name("known_models.json")
# Long, or of use only to generation and documentation.
LEFT_OUT = (
    "_name_or_path begin_suppress_tokens forced_decoder_ids id2label label2id suppress_tokens "
    "task_specific_params transformers.js_config transformers_version"
).split()


def entry_for(name):
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    def read(file, reader):
        try:
            path = hf_hub_download(name, file)
        except EntryNotFoundError as error:
            raise ReadError("does not exist") from error
        with Path(path).open("rb") as stream:
            return reader(stream)

    config = read("config.json", json.load)
    entry = {"config": {key: value for key, value in config.items() if key not in LEFT_OUT}}
    if "id2label" in config:
        entry["config"]["num_labels"] = len(config["id2label"])
    if "num_channels" in config or "image_size" in config:
        entry["preprocessor_config"] = read("preprocessor_config.json", json.load)
    elif config["model_type"] not in ("whisper", "wav2vec2"):
        entry["tokenizer"] = vocabularies.facts(read)
    return entry


if __name__ == "__main__":
    names = sorted({*hub.known_models(), *sys.argv[1:]})
    lines = [f"{json.dumps(name)}: {json.dumps(entry_for(name))}" for name in names]
    TABLE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
