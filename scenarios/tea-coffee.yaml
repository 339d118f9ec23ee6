algorithm: contingency
title: {en: "Tea and coffee: a table from three counts", zh: 茶与咖啡：由三个计数补全列联表}
about:
  en: A thousand people were asked what they drink. Fill in the table, and see whether tea drinkers favour coffee.
  zh: 调查了一千人的饮用习惯。补全列联表，看看喝茶的人是否更爱喝咖啡。
source: {en: "after Tan, Steinbach and Kumar, Introduction to Data Mining", zh: 据陈封能等《数据挖掘导论》}
names: {tea: {zh: 茶}, coffee: {zh: 咖啡}}

counts: {tea: 200, coffee: 800, "tea, coffee": 150}
total: 1000                 # Everyone who was asked. The counts above include those who drink both.
