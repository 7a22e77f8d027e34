import numpy as np

from builders import AIRPORT
from dqi_core.nn.sentences import load_sentence_encoder


def test_a_text_has_the_same_vector_alone_as_beside_longer_ones():
    encoder, texts = load_sentence_encoder(), ["Why?", "Who sold Alaska?", AIRPORT]
    alone = np.concatenate([encoder.vectors([text]) for text in texts])
    assert np.allclose(encoder.vectors(texts), alone, atol=1e-5)


def test_a_long_text_is_read_to_its_end():
    encoder, start = load_sentence_encoder(), "My printer will not print. " * 100
    [(vectors, offsets)] = encoder.pieces([text := start + "Who sold Alaska?"])
    assert len(vectors) == len(offsets) == 606
    assert text[slice(*offsets[-3])] == "Alaska"
    assert encoder.cosines([(text, start + "Who sold bread?")])[0] < 0.9999


def test_a_recent_text_is_not_encoded_again():
    encoder = load_sentence_encoder()
    first, repeated = encoder.piece_vectors([AIRPORT, AIRPORT])
    assert first is repeated is encoder.piece_vectors([AIRPORT])[0]
    assert encoder.vectors([]).shape == (0, 384)
