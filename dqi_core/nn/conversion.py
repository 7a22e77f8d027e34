"""Converting a model of `transformers` for CTranslate2. Importing this takes seconds."""

import copy
import shutil
import sys
import time
from pathlib import Path

from ctranslate2.converters.transformers import BertLoader, RobertaLoader
from transformers import PreTrainedModel
from transformers.models.bert.modeling_bert import BertPooler

from dqi_core.base.paths import atomic

_UNUSED_SECONDS = 30 * 24 * 60 * 60
_LOADERS = {"bert": BertLoader, "roberta": RobertaLoader}


def is_possible(model: PreTrainedModel) -> bool:
    """Whether CTranslate2 runs this architecture."""
    return model.config.model_type in _LOADERS


def convert(model: PreTrainedModel, folder: Path, precision: str) -> None:
    """Write the model to a new folder, in "int8" or "float32"."""
    if sys.stderr.isatty():
        print("Converting a model for this machine. This happens once.", file=sys.stderr)
    _delete_unused(folder.parent)
    model = copy.deepcopy(model)  # rounding to int8 overwrites the weights
    if model.pooler is None:  # BERT's loader expects one, though nothing reads its output
        model.pooler = BertPooler(model.config)
    spec = _LOADERS[model.config.model_type]().get_model_spec(model)
    # The runtime is given the pieces' numbers, so their spellings do not matter.
    spec.register_vocabulary([str(piece) for piece in range(model.config.vocab_size)])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = model.config.layer_norm_eps
    spec.validate()
    spec.optimize(quantization=precision)
    with atomic(folder) as draft:
        draft.mkdir()
        spec.save(str(draft))


def _delete_unused(conversions: Path) -> None:
    """Each retrained model and each upgrade leaves one behind. One that is missed is made again."""
    for folder in conversions.glob("[!.]*/"):
        if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
