import torch
from transformers.models.llama.configuration_llama import LlamaConfig
from transformers.models.llama.modeling_llama import LlamaForCausalLM

config = LlamaConfig(
    vocab_size=100,
    hidden_size=48,
    intermediate_size=80,
    num_hidden_layers=2,
    num_attention_heads=6,
    num_key_value_heads=3,
    attn_implementation="eager",
)
model = LlamaForCausalLM(config)
out = model(torch.randint(0, 100, (2, 7)))
