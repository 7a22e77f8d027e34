"""Converting a model of `transformers` for CTranslate2. Importing this takes seconds."""

import copy
from pathlib import Path

from ctranslate2.converters.transformers import BertLoader, RobertaLoader
from transformers import PreTrainedModel
from transformers.models.bert.modeling_bert import BertPooler

_LOADERS = {"bert": BertLoader, "roberta": RobertaLoader}


def is_possible(model: PreTrainedModel) -> bool:
    """Whether CTranslate2 runs this architecture."""
    return model.config.model_type in _LOADERS


def convert(model: PreTrainedModel, folder: Path, precision: str) -> None:
    """Write the model to a new folder, in "int8" or "float32"."""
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
    folder.mkdir()
    spec.save(str(folder))
