"""The pseudocode of `torch.optim`, for one parameter. It shares nothing with nnstep."""

import math


def change(scenario, memory, g):
    """What is added to a parameter whose gradient is g. `memory` starts empty, and is kept up to date."""
    chosen = scenario.get("optimizer", "sgd")
    own = chosen if isinstance(chosen, dict) else {"name": chosen}
    rate, momentum, name = scenario["learning_rate"], scenario.get("momentum", 0), own["name"]
    t = memory["t"] = memory.get("t", 0) + 1
    if name == "adam":
        beta1, beta2 = own.get("beta1", 0.9), own.get("beta2", 0.999)
        m = memory["m"] = beta1 * memory.get("m", 0) + (1 - beta1) * g
        v = memory["v"] = beta2 * memory.get("v", 0) + (1 - beta2) * g * g
        return -rate / (1 - beta1**t) * m / (math.sqrt(v) / math.sqrt(1 - beta2**t) + own.get("eps", 1e-8))
    if name == "adagrad":
        memory["sum"] = memory.get("sum", 0) + g * g
        return -rate * g / (math.sqrt(memory["sum"]) + own.get("eps", 1e-10))
    if name == "rmsprop":
        alpha = own.get("alpha", 0.99)
        memory["v"] = alpha * memory.get("v", 0) + (1 - alpha) * g * g
        g /= math.sqrt(memory["v"]) + own.get("eps", 1e-8)
    b = memory["b"] = momentum * memory.get("b", 0) + (1 - momentum if scenario.get("damped_momentum") else 1) * g
    return -rate * (g + momentum * b if name == "nesterov" else b)
