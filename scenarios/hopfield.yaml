algorithm: hopfield
title: {en: Recall in a Hopfield network, zh: Hopfield 网络的联想记忆}
about:
  en: Two patterns are stored in five units. A probe with one unit wrong is drawn back to the first of them.
  zh: 五个神经元存储两个模式。初始状态中有一位出错，网络把它恢复成第一个模式。

patterns:                   # A row a pattern, in −1 and 1, or in 0 and 1.
  - [1, 1, 1, -1, -1]
  - [1, -1, 1, 1, -1]
probes:                     # The states to recall from.
  - [-1, 1, 1, -1, -1]
update: asynchronous        # One unit at a time. Try synchronous.
