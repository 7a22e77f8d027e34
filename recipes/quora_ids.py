"""Write the bundled sample of the ids of Quora's train pairs: `python -m recipes.quora_ids`.

It reads the data set `quora`, which must hold the pairs that the bundled models were trained on.
"""

from dqi_core.leakage import SAMPLED, quora_ids_path
from dqi_core.workspace.datasets import pairs_of


def main() -> None:
    ids = {pair for pair in pairs_of("quora", "train")["pair_id"] if pair.startswith(SAMPLED)}
    quora_ids_path().write_bytes(bytes.fromhex("".join(sorted(ids))))


if __name__ == "__main__":
    main()
