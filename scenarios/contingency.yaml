# Two items in a 2×2 table. Copy it with:  nnstep new contingency mine.yaml --example
algorithm: contingency
title: {en: "Do games and videos sell together?", zh: 游戏和录像会一起卖吗？}
about:
  en: Two in three of those who buy a game also buy a video. That sounds like a good rule, until it is set beside chance.
  zh: 买游戏的顾客中有三分之二也买了录像。这条规则看起来不错，但还要同两者独立时的情形比一比。
source: {en: "after Han, Kamber and Pei, Data Mining", zh: 据韩家炜等《数据挖掘：概念与技术》}
names: {game: {zh: 游戏}, video: {zh: 录像}}

items: [game, video]
table:
  - [4000, 2000]      # A game, with a video and without.
  - [3500, 500]       # No game, with a video and without.

# In place of `table`:
# counts: {game: 6000, video: 7500, "game, video": 4000}
# total: 10000
