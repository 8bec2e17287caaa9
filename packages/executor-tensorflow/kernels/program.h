// A program is a list of steps. A scan is a step that runs another program many times.
#pragma once
#include <functional>
#include <map>
#include <memory>
#include "channelwise.h"
#include "convolution.h"
#include "indexing.h"
#include "loop.h"
#include "random.h"

using Step = std::function<void(Bases)>;

inline std::vector<Step> readSteps(Words& in);

/** Each lane takes some samples of the batch through all the turns, and waits for no other. */
struct Scan : Read {
  /** One of the body's bases, and how it moves from turn to turn and from lane to lane. */
  struct Cursor : Read {
    const Address start{in};
    const Size perTurn = in.number(), perLane = in.number();
  };

  const Size lanes = in.number(), turns = in.number();
  const std::vector<Cursor> cursors = in.list<Cursor>();
  const std::vector<Step> body = readSteps(in);

  void run(Bases bases) const {
    threads.run(lanes, [&](int lane) {
      std::vector<float*> own(cursors.size());
      for (Size turn = 0; turn < turns; turn++) {
        for (Size i = 0; const Cursor& at : cursors) own[i++] = at.start(bases) + turn * at.perTurn + lane * at.perLane;
        for (const Step& step : body) step(own.data());
      }
    });
  }
};

template <class Kind>
Step read(Words& in) {
  return [step = std::shared_ptr<const Kind>(new Kind{in})](Bases bases) { step->run(bases); };
}

inline std::vector<Step> readSteps(Words& in) {
  static const std::map<std::string_view, Step (*)(Words&)> kinds = {
      {"loop", read<Loop>},
      {"matMul", read<MatMul>},
      {"transpose", read<Transpose>},
      {"conv", read<Conv>},
      {"directConv", read<DirectConv>},
      {"directConvFilterGrad", read<DirectConvFilterGrad>},
      {"convInputGrad", read<ConvInputGrad>},
      {"convFilterGrad", read<ConvFilterGrad>},
      {"depthwise", read<Depthwise>},
      {"depthwiseFilterGrad", read<DepthwiseFilterGrad>},
      {"maxPool", read<MaxPool>},
      {"maxPoolGrad", read<MaxPoolGrad>},
      {"sumPool", read<SumPool>},
      {"sumPoolGrad", read<SumPoolGrad>},
      {"check", read<Check>},
      {"gather", read<Gather>},
      {"scatterAdd", read<ScatterAdd>},
      {"sparseSums", read<SparseSums>},
      {"randomBits", read<RandomBits>},
      {"dropoutMask", read<DropoutMask>},
      {"scan", read<Scan>},
  };
  std::vector<Step> steps;
  for (Size count = in.number(); count > 0; count--) steps.push_back(kinds.at(in.name())(in));
  return steps;
}
