"""The kinds of model. Listing them imports none."""

from pkgutil import resolve_name

from dqi_core.base.errors import unknown
from dqi_core.models.interfaces import Stored, Trainable

KINDS = {
    "frame-gbdt": "trees.frame_gbdt:FrameGbdt",
    "role-gbdt": "trees.role_gbdt:RoleGbdt",
    "alignment-gbdt": "trees.alignment_gbdt:AlignmentGbdt",
    "frame-logistic": "linear:FrameLogistic",
    "frame-svm": "linear:FrameSvm",
    "bm25": "lexical:Bm25",
    "simbow": "lexical:SimBow",
    "blstm": "networks.siamese:Blstm",
    "cnn": "networks.siamese:Cnn",
    "cnn-ii": "networks.cnn_ii:CnnIi",
    "ap-cnn": "networks.attentive:ApCnn",
    "ap-blstm": "networks.attentive:ApBlstm",
    "da-cnn": "networks.attentive:DaCnn",
    "da-blstm": "networks.attentive:DaBlstm",
    "ai-cnn": "networks.attentive:AiCnn",
    "ai-blstm": "networks.attentive:AiBlstm",
    "siamese-gru": "networks.siamese_gru:SiameseGru",
    "gru-stack": "networks.siamese_gru:GruStack",
    "cross-encoder": "transformers.cross_encoder:CrossEncoder",
    "nli-cosine": "transformers.nli_cosine:NliCosine",
}
OUTSIDE_KINDS = {
    "adapted": "adapted:Adapted",
    "predictions": "external.predictions:Predictions",
    "bi-encoder": "external.bi_encoder:BiEncoder",
    "sequence-classifier": "external.sequence_classifier:SequenceClassifier",
}


def stored_class(kind: str) -> type[Stored]:
    """The class that loads a model of that kind, whether it was trained here or outside."""
    if kind not in OUTSIDE_KINDS:
        return model_class(kind)
    found: type[Stored] = resolve_name(f"dqi_core.models.{OUTSIDE_KINDS[kind]}")
    return found


def model_class(kind: str) -> type[Trainable]:
    """The class that trains a model of that kind."""
    if kind not in KINDS:
        raise unknown("kind of model", kind, KINDS)
    found: type[Trainable] = resolve_name(f"dqi_core.models.{KINDS[kind]}")
    return found
