packages:
  - packages/*
  - apps/*
  - tooling/*

# The addon's own install script is left out: `x-train-setup` builds it instead.
onlyBuiltDependencies:
  - esbuild
  - node
ignoredBuiltDependencies:
  - '@tensorflow/tfjs-node-gpu'
  - core-js
  - koffi
  - onnxruntime-node
  - protobufjs
