algorithm: formula
title: {en: One step of an LSTM, zh: LSTM 的一个时间步}
about:
  en: >-
    One cell reads two inputs x and its own last output h₀. The forget gate f decides how much of the memory c₀ stays,
    and the input gate i how much of the candidate g is added. The output gate o decides how much of the memory is
    shown.
  zh: 一个记忆单元读入两个输入 x 和自己上一时刻的输出 h₀。遗忘门 f 决定记忆 c₀ 保留多少，输入门 i 决定候选值 g 写入多少，输出门 o 决定记忆有多少被输出。

given:
  x: [1, 2]
  h0: 0.5
  c0: 0.8
  w_f: [0.7, 0.4]
  u_f: 0.2
  b_f: 0.1
  w_i: [0.5, -0.2]
  u_i: 0.6
  b_i: -0.1
  w_g: [-0.3, 0.5]
  u_g: 0.4
  b_g: 0.2
  w_o: [0.6, 0.1]
  u_o: -0.4
  b_o: 0.3
compute:                    # The forget gate, the input gate, the candidate and the output gate; then the new states.
  f: sigmoid(w_f @ x + u_f*h0 + b_f)
  i: sigmoid(w_i @ x + u_i*h0 + b_i)
  g: tanh(w_g @ x + u_g*h0 + b_g)
  o: sigmoid(w_o @ x + u_o*h0 + b_o)
  c1: f*c0 + i*g
  h1: o*tanh(c1)
