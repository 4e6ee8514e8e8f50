chapter: "09"
grid:
  - corpus: [20news, r8, r52, thucnews, sogou, banking77, mr, waimai]
    labels_per_class: [2, 10, 50]
    draws: 10
  - {corpus: [thucnews], smoothing: 1, draws: 10}
