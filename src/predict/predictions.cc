#include "src/predict/predictions.h"

namespace reproboost {

std::vector<float> AllMargins(Margins& margins, size_t outputs) {
  std::vector<float> all = margins.ReadMargins(0);
  for (size_t output = 1; output < outputs; ++output) {
    const std::vector<float> own = margins.ReadMargins(output);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

void CopyMargins(Margins& from, Margins& to, size_t outputs) {
  for (size_t output = 0; output < outputs; ++output)
    to.SetMargins(output, from.ReadMargins(output));
}

std::vector<float> ApplyLink(Link link, std::span<const float> margins, size_t outputs,
                             bool as_class_index, const Context& context) {
  constexpr size_t kChunkRows = 8192;
  const size_t rows = margins.size() / outputs;
  std::vector<float> linked(as_class_index ? rows : margins.size());
  context.ParallelForChunks({0, rows}, kChunkRows, [&](Range chunk, size_t /*thread*/) {
    for (size_t row = chunk.begin; row < chunk.end; ++row) {
      const RowPredictions predictions(link, &margins[row], rows, outputs);
      if (as_class_index) {
        linked[row] = static_cast<float>(predictions.Likeliest());
        continue;
      }
      for (size_t k = 0; k < outputs; ++k) linked[k * rows + row] = predictions[k];
    }
  });
  return linked;
}

}  // namespace reproboost
