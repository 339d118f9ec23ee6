algorithm: shapes
title: {en: "An LSTM's parameters, gate by gate", zh: 逐门计算 LSTM 的参数量}
about:
  en: A sentence of 20 words is embedded, read by an LSTM and sorted into five classes.
  zh: 一个含 20 个词的句子先经过嵌入层，再由 LSTM 读入，最后分为五类。

input: [20]                 # The words of one sentence.
layers:
  - {embedding: 100, vocabulary: 5000}
  - {lstm: 64}              # Try gru or rnn.
  - {dense: 5}
bias: true
biases: 1                   # For each gate. PyTorch has 2.
