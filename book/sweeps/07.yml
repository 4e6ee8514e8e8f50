chapter: "07"
grid:
  - {corpus: [20news, r8, r52, thucnews], labels_per_class: [2, 10, 50], draws: 10}
  - {corpus: sogou, draws: 10}
  - {corpus: [20news, thucnews], confidence: [gap, pulls], draws: 10}
  - {corpus: [20news, thucnews], low: 0.2, draws: 10}
