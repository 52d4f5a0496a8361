/* The C interface of reproboost.
 *
 * A function that can fail returns a status; RbLastError then gives the reason. No C++ exception
 * leaves any of them, and none depends on or changes the caller's floating-point settings. Texts
 * are UTF-8. A dataset may be shared between threads; other handles serve one thread at a time.
 */
#ifndef REPROBOOST_H_
#define REPROBOOST_H_

/* NOLINTBEGIN(modernize-*, readability-identifier-naming) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RB_API __attribute__((visibility("default")))

typedef enum {
  RB_OK = 0,
  RB_INVALID_INPUT = 1,
  RB_UNSUPPORTED = 2, /* Valid in XGBoost, but reproboost lacks it. */
  RB_NO_DEVICE = 3,
  RB_DEVICE_FAILURE = 4,
  RB_OVERFLOW = 5,
  RB_INTERRUPTED = 6,
  RB_OUT_OF_MEMORY = 7,
  RB_INTERNAL_ERROR = 8
} RbStatus;

/* The reason for this thread's latest failure. Valid until its next one. */
RB_API const char* RbLastError(void);

typedef enum {
  RB_FLOAT32 = 0,
  RB_FLOAT64 = 1,
  RB_INT8 = 2,
  RB_INT16 = 3,
  RB_INT32 = 4,
  RB_INT64 = 5,
  RB_UINT8 = 6,
  RB_UINT16 = 7,
  RB_UINT32 = 8,
  RB_UINT64 = 9,
  RB_LONG_DOUBLE = 10
} RbElementType;

/* Numbers in host memory, at any alignment. */
typedef struct {
  const void* data;
  size_t size;
  ptrdiff_t stride;    /* In bytes. */
  int32_t type;        /* An RbElementType. */
  const uint8_t* mask; /* Null, or `size` bytes; a nonzero one makes its element NaN. */
} RbArray;

/* A parameter by XGBoost's name, such as {"max_depth", "6"}. */
typedef struct {
  const char* name;
  const char* value;
} RbParam;

/* Optional callbacks, which run on the calling thread. A null RbHooks* means none. */
typedef struct {
  int (*should_stop)(void* user); /* Polled in long calls; nonzero gives RB_INTERRUPTED. */
  void (*warn)(void* user, const char* message);
  void* user;
} RbHooks;

/* ---- Datasets ---- */

typedef struct RbDataset RbDataset;

/* Any pointer may be null. All of this is copied. */
typedef struct {
  const RbArray* label;
  const RbArray* weight;
  double missing; /* Missing as well as NaN. */
  const char* const* feature_names;
  size_t feature_name_count;
  const char* const* feature_types;
  size_t feature_type_count;
} RbDatasetInfo;

/* The features' memory is borrowed: keep it, unchanged, for as long as the dataset is used. */
RB_API RbStatus RbDatasetCreateDense(const RbArray* columns, size_t column_count, size_t row_count,
                                     const RbDatasetInfo* info, const RbHooks* hooks,
                                     RbDataset** out);
RB_API RbStatus RbDatasetCreateCsr(const RbArray* offsets, const RbArray* indices,
                                   const RbArray* values, size_t column_count,
                                   const RbDatasetInfo* info, const RbHooks* hooks,
                                   RbDataset** out);
/* Copy the labels or weights as float32, up to `capacity` of them. *size is how many there are: 0,
 * or the number of rows. */
RB_API RbStatus RbDatasetCopyLabel(const RbDataset* dataset, float* out, size_t capacity,
                                   size_t* size);
RB_API RbStatus RbDatasetCopyWeight(const RbDataset* dataset, float* out, size_t capacity,
                                    size_t* size);
RB_API void RbDatasetFree(RbDataset* dataset);

/* ---- Training ---- */

typedef struct RbTrainer RbTrainer;

/* Finds the cuts and bins the table. The hooks serve every later call on the trainer too. */
RB_API RbStatus RbTrainerCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                                const RbHooks* hooks, RbTrainer** out);
RB_API RbStatus RbTrainerBoostRound(RbTrainer* trainer);
/* The model so far, for XGBoosterLoadModelFromBuffer. Valid until the next call on the trainer. */
RB_API RbStatus RbTrainerSaveModel(RbTrainer* trainer, const char** bytes, size_t* size);
RB_API void RbTrainerFree(RbTrainer* trainer);

/* ---- Cuts ---- */

typedef struct RbCuts RbCuts;

/* Valid while its RbCuts is. */
typedef struct {
  size_t column_count;
  const uint64_t* ptrs; /* Column j has the cuts from values[ptrs[j]] up to values[ptrs[j + 1]]. */
  const float* values;
  const float* min_values;
  size_t row_stride; /* The most values that any row has. */
} RbCutsView;

/* The cuts that a training with these parameters would use. */
RB_API RbStatus RbCutsCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                             const RbHooks* hooks, RbCuts** out);
RB_API RbStatus RbCutsGet(const RbCuts* cuts, RbCutsView* out);
RB_API void RbCutsFree(RbCuts* cuts);

/* ---- Sums and digests ---- */

/* The correctly rounded sum. `device` is "cpu", "cuda" or "cuda:N". */
RB_API RbStatus RbExactSum(const RbArray* values, const char* device, const RbHooks* hooks,
                           double* out);

#define RB_DIGEST_SIZE 65

/* The digest of a tree model that XGBoost saved as UBJSON: 64 hex digits and a null, in
 * RB_DIGEST_SIZE bytes at `out`. */
RB_API RbStatus RbModelDigest(const char* bytes, size_t size, char* out);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif /* REPROBOOST_H_ */
