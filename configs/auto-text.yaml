# wrap-auto beside the cheaper methods, on three sets of web pages that were open to its design.
# Their features arrive well weighted, so the kernel SVM is also run on them as they are.
extends: protocols/wrap.yaml
role: analysis
datasets: [arts, health, education]
methods:
  - wrap-auto
  - {method: br-kernel, scaling: none, name: br-kernel-unscaled}
  - br-kernel
  - br
  - kernel-ridge
  - ridge
  - mlknn
