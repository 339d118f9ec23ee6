algorithm: forward
title: {en: XOR by hand-set threshold units, zh: 用阈值单元搭出“异或”}
about:
  en: >-
    Nothing is learned. One hidden unit is OR and the other is AND, and the output fires for OR without
    AND.
  zh: 这里不做训练。两个隐层单元分别实现“或”和“与”，输出单元在“或”成立而“与”不成立时输出 1。

activation: step            # With no training, step and sign are allowed.
layers:
  - weights:                # One row for each unit.
      - [1, 1]
      - [1, 1]
    threshold: [0.5, 1.5]
  - weights:
      - [1, -2]
    threshold: [0.5]
samples:
  - {x: [0, 0], d: 0}
  - {x: [0, 1], d: 1}
  - {x: [1, 0], d: 1}
  - {x: [1, 1], d: 0}
