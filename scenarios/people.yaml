# Multi-dimensional rules, from records in place of baskets.
algorithm: apriori
title: {en: "Multi-dimensional rules: age, marriage and cars", zh: 多维关联规则：年龄、婚姻与汽车}
about:
  en: >-
    Each cell of a record is an item: its column with its value. Ages are too varied to repeat, so they are grouped
    into ranges.
  zh: 记录中的每个属性连同它的取值算作一个项。年龄的取值太分散，所以先划分成区间。
source: {en: after Srikant and Agrawal (1996), zh: 据 Srikant 和 Agrawal（1996）}

min_support: 40%
min_confidence: 50%

bins:
  age: [20, 30, 40]   # The edges of [20,30) and [30,40). A value outside them is an error.

records:              # A cell may be a list, such as buys: [laptop, printer], which gives one item a value.
  - {age: 23, married: "no", cars: 1}
  - {age: 25, married: "yes", cars: 1}
  - {age: 29, married: "no", cars: 0}
  - {age: 34, married: "yes", cars: 2}
  - {age: 38, married: "yes", cars: 2}

names:
  age=[20,30): {zh: "年龄=[20,30)"}
  age=[30,40): {zh: "年龄=[30,40)"}
  married=no: {zh: 婚姻=未婚}
  married=yes: {zh: 婚姻=已婚}
  cars=0: {zh: 汽车=0}
  cars=1: {zh: 汽车=1}
  cars=2: {zh: 汽车=2}
