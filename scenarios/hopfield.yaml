algorithm: hopfield
title: {en: Recall in a Hopfield network, zh: Hopfield 网络的联想记忆}
about:
  en: Two patterns are stored in five units. Where does the network go from a probe that is neither of them?
  zh: 五个神经元存储两个模式。从一个与两者都不同的初始状态出发，网络会走向哪里？

patterns:                   # A row a pattern, in −1 and 1, or in 0 and 1.
  - [1, 1, 1, -1, -1]
  - [1, -1, 1, 1, -1]
probes:                     # The states to recall from.
  - [-1, 1, 1, -1, -1]
update: asynchronous        # One unit at a time. Try synchronous.
