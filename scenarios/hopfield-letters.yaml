algorithm: hopfield
title: {en: Letters recalled from damaged pictures, zh: 由残缺的点阵联想字母}
about:
  en: Three letters are stored in 25 units. One probe has wrong dots, and the other has lost its lower half.
  zh: 用 25 个神经元存储三个字母。一个初始状态有几个点错了，另一个缺了下半部分。

patterns:                   # A # is 1, and a dot is −1.
  - |
    #####
    ..#..
    ..#..
    ..#..
    ..#..
  - |
    #....
    #....
    #....
    #....
    #####
  - |
    #...#
    .#.#.
    ..#..
    .#.#.
    #...#
probes:                     # A ? is unknown.
  - |
    ##.##
    ..#..
    .##..
    ..#.#
    .....
  - |
    #...#
    .#.#.
    ?????
    ?????
    ?????
update: synchronous
vary: {patterns: keep}      # Variants damage the same letters in other ways.
