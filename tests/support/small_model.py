"""SmolLM2-135M-Instruct as a GGUF file: downloaded and converted once, with no need for torch."""

import json
import struct

import pytest

from tests.support.real_programs import TOOLS

NAME = "SmolLM2-135M-Instruct"


def model_file():
    target = TOOLS / "models" / f"{NAME}.gguf"
    if not target.exists():
        try:
            import gguf
            from huggingface_hub import snapshot_download
        except ImportError as error:
            pytest.fail(f"{error.name} is missing; run .ci/install-programs full", pytrace=False)
        folder, partial = target.with_suffix(""), target.with_suffix(".partial")
        wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
        snapshot_download(f"HuggingFaceTB/{NAME}", local_dir=folder, allow_patterns=wanted)
        _convert(gguf, folder, partial)
        partial.replace(target)
    return target


def _convert(gguf, folder, target):
    config = json.loads((folder / "config.json").read_text())
    head_size = config["hidden_size"] // config["num_attention_heads"]
    writer = gguf.GGUFWriter(target, "llama")
    for add, key in (
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        add(config[key])

    tokens = list(gguf.BpeVocab(folder).all_tokens())
    special = {one["content"] for one in json.loads((folder / "tokenizer.json").read_text())["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([text for text, *_ in tokens])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if text in special else gguf.TokenType.NORMAL for text, *_ in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _tensors(gguf, folder / "model.safetensors"):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring rows of a head; transformers pairs each with the one half a head on.
            half = head_size // 2
            heads = range(0, len(weights), head_size)
            weights = weights[[head + row + side for head in heads for row in range(half) for side in (0, half)]]
        writer.add_tensor(names.get_name(name, [".weight"]), weights.astype("float16") if weights.ndim > 1 else weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(gguf, path):
    import numpy

    with path.open("rb") as file:
        (length,) = struct.unpack("<Q", file.read(8))
        index = json.loads(file.read(length))
        data = numpy.fromfile(file, "uint8")
    index.pop("__metadata__", None)
    for name, entry in index.items():
        packed = data[slice(*entry["data_offsets"])]
        yield name, gguf.dequantize(packed, gguf.GGMLQuantizationType[entry["dtype"]]).reshape(entry["shape"])
