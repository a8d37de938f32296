"""Downloads a tiny chat model and writes it in llama.cpp's format, for the test with a real server."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 - teaches numpy bfloat16
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def fetch(name: str) -> Path:
    return Path(hf_hub_download(MODEL, name))


def write(path: str) -> None:
    config, tokenizer, chat = (
        json.loads(fetch(f"{name}.json").read_text()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    out = gguf.GGUFWriter(path, "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])

    ids = tokenizer["model"]["vocab"]
    tokens, special = sorted(ids, key=ids.get), {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    out.add_token_merges(tokenizer["model"]["merges"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in load_file(fetch("model.safetensors")).items():
        tensor = stored.astype("float32" if stored.ndim == 1 else "float16")
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring rows, where Hugging Face rotates a head's two halves.
            tensor = tensor.reshape(-1, 2, head_size // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        out.add_tensor(f"{names.get_name(name.removesuffix('.weight'))}.weight", tensor)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    write(sys.argv[1])
