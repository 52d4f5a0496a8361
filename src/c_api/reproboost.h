/* The C interface of reproboost. Link with libreproboost.so.
 *
 * A training takes these steps; examples/train.cc shows them:
 *
 *   RbDatasetCreateDense    checks the rows
 *   RbTrainerCreate         finds the cuts and bins the table
 *   RbTrainerBoostRound     once for each round
 *   RbTrainerSaveModel      gives a model that XGBoost loads
 *
 * A function that can fail returns a status; RbLastError then gives the reason. No C++ exception
 * leaves any of them, and none depends on or changes the caller's floating-point settings. Texts
 * are UTF-8. Handles may be freed in any order, and freeing null does nothing. A dataset may be
 * shared between threads; other handles serve one thread at a time.
 *
 * No later release changes a structure or a signature. New inputs come as new functions.
 */
#ifndef REPROBOOST_H_
#define REPROBOOST_H_

/* NOLINTBEGIN(modernize-*, readability-identifier-naming) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RB_VERSION "0.2.0"

#define RB_API __attribute__((visibility("default")))

typedef enum {
  RB_OK = 0,
  RB_INVALID_INPUT = 1,
  RB_UNSUPPORTED = 2, /* Valid in XGBoost, but reproboost lacks it. */
  RB_NO_DEVICE = 3,
  RB_DEVICE_FAILURE = 4,
  RB_OVERFLOW = 5,
  RB_INTERRUPTED = 6,
  RB_OUT_OF_MEMORY = 7, /* On the host or a GPU. */
  RB_INTERNAL_ERROR = 8,
  RB_STORAGE_FAILURE = 9,
  RB_WORKER_FAILURE = 10, /* Another worker failed, or cannot be reached. */
  RB_INVALID_MODEL = 11   /* A model or its manifest is damaged. */
} RbStatus;

/* The reason for this thread's latest failure. Valid until its next one. */
RB_API const char* RbLastError(void);

/* A JSON object that describes the loaded library, and lasts as long as it does. Later releases may
 * add keys to these:
 *
 *   version            its RB_VERSION
 *   algorithm_version  that of the arithmetic which it trains with by default
 *   max_columns        three limits, for a caller that would spend memory before it met them
 *   max_outputs
 *   max_model_bytes
 *   aliases            the main name of each parameter's alias
 */
RB_API RbStatus RbBuildInfo(const char** json);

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

/* Numbers in host memory, at any alignment, unless a function says that it takes others. */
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
  void (*warn)(void* user, const char* message); /* Without it, an unused parameter is an error. */
  void* user;
} RbHooks;

/* ---- Datasets ---- */

typedef struct RbDataset RbDataset;

/* The values of one column's category codes, in the order of the codes. */
typedef struct {
  size_t column;
  RbArray values;         /* Integers, or else the bytes of all texts, one after another. */
  const RbArray* offsets; /* Null for integers; else where each text starts, and the last ends. */
} RbCategories;

/* Any pointer may be null. All of this is copied. */
typedef struct {
  const RbArray* labels; /* One for each target. */
  size_t label_count;
  const RbArray* weight;
  const RbArray* base_margins; /* One for each output. */
  size_t base_margin_count;
  const RbArray* row_id; /* Unique integers, which key the sampling of rows. */
  const double* missing; /* A value that is missing, as NaN always is. */
  const char* const* feature_names;
  size_t feature_name_count;
  const char* const* feature_types; /* A column of type "c" holds category codes. */
  size_t feature_type_count;
  const RbCategories* categories; /* Without these, codes are their own values. */
  size_t categories_count;
} RbDatasetInfo;

/* Dense features in a GPU's memory. */
typedef struct {
  const void* data;
  int32_t type; /* An RbElementType. */
  size_t row_count;
  size_t column_count;
  ptrdiff_t row_stride; /* Both in bytes. */
  ptrdiff_t column_stride;
} RbDeviceMatrix;

/* The features' memory is borrowed: keep it, unchanged, for as long as the dataset is used. */
RB_API RbStatus RbDatasetCreateDense(const RbArray* columns, size_t column_count, size_t row_count,
                                     const RbDatasetInfo* info, const RbHooks* hooks,
                                     RbDataset** out);
RB_API RbStatus RbDatasetCreateCsr(const RbArray* offsets, const RbArray* indices,
                                   const RbArray* values, size_t column_count,
                                   const RbDatasetInfo* info, const RbHooks* hooks,
                                   RbDataset** out);
RB_API RbStatus RbDatasetCreateOnDevice(const RbDeviceMatrix* matrix, const RbDatasetInfo* info,
                                        const RbHooks* hooks, RbDataset** out);

/* As RbDatasetCreateDense, for columns that are all in one GPU's memory, or all in pinned memory.
 * Any of the labels, weights, base margins and ids may be on that GPU too. A mask lies where its
 * array does. Both functions for a GPU first wait for all work there, on any stream. */
RB_API RbStatus RbDatasetCreateFromDeviceArrays(const RbArray* columns, size_t column_count,
                                                size_t row_count, const RbDatasetInfo* info,
                                                const RbHooks* hooks, RbDataset** out);
/* Copies such an array to the host, where its elements follow one another. It ignores the mask. */
RB_API RbStatus RbArrayCopyToHost(const RbArray* array, void* out);

/* Some rows: an array for each column, or else CSR's offsets, indices and values. */
typedef struct {
  const RbArray* arrays;
  size_t row_count;
  size_t column_count;
  int32_t is_csr;
  const RbDatasetInfo* info; /* Of these rows, or null. Each batch may list its own categories. */
} RbBatch;

/* Asked for batch 0, 1, 2, ... in each of several passes, which must all give the same batches. It
 * returns 1 with a batch that lasts until its next call, 0 at the end, or -1 on a failure. */
typedef int (*RbNextBatch)(void* user, size_t index, RbBatch* out);

/* `missing` stands for that of every batch. With a `cache_prefix`, the table is copied to nameless
 * files in that path's folder, and trainings keep their bins there. With null, `user` must last for
 * as long as the dataset is used. */
RB_API RbStatus RbDatasetCreateFromBatches(RbNextBatch next, void* user, double missing,
                                           const char* cache_prefix, const RbHooks* hooks,
                                           RbDataset** out);

/* What only some trainings read, on the host. Any pointer may be null. All of this is copied. */
typedef struct {
  const RbArray* qid;   /* A whole number for each row, in any order; or else */
  const RbArray* group; /* the number of rows in each query, which then follow one another. */
  const RbArray* label_lower_bound; /* Both or neither. */
  const RbArray* label_upper_bound;
  const RbArray* feature_weights; /* One for each column. */
} RbDatasetExtras;

/* The rows of `dataset`, with these too. Its weights stay those of rows: in a query, they must be
 * equal or zero. Call it before RbWorkersJoin. */
RB_API RbStatus RbDatasetExtend(const RbDataset* dataset, const RbDatasetExtras* extras,
                                RbDataset** out);

/* Valid while the dataset is. */
typedef struct {
  size_t row_count;
  size_t column_count;
  const char* const* feature_names;
  size_t feature_name_count;
} RbDatasetView;

RB_API RbStatus RbDatasetGet(const RbDataset* dataset, RbDatasetView* out);
/* The ordinal of the GPU that holds its features, or -1 if the host does. */
RB_API RbStatus RbDatasetGetDevice(const RbDataset* dataset, int32_t* ordinal);

/* Floats that belong to a handle: all rows of one column, then all rows of the next. */
typedef struct {
  const float* data;
  size_t size;
} RbFloats;

typedef enum { RB_LABEL = 0, RB_WEIGHT = 1 } RbField;

/* An RbField, which is empty if it was not given. Valid while the dataset is. */
RB_API RbStatus RbDatasetGetField(const RbDataset* dataset, int32_t field, RbFloats* out);

typedef struct {
  size_t count;
  int32_t is_stratified; /* If nonzero, each label is spread evenly. */
  int32_t is_shuffled;   /* If nonzero, the folds follow the rows' content and not their order. */
  uint64_t seed;
} RbFoldRule;

/* The folds of a cross-validation. Fold k has the rows from rows[starts[k]] up to
 * rows[starts[k + 1]]; those of weight zero are in none. `rows` needs room for every row, and
 * `starts` for one more than there are folds. Of the parameters, feature_order counts. */
RB_API RbStatus RbDatasetMakeFolds(const RbDataset* dataset, const RbParam* params,
                                   size_t param_count, const RbFoldRule* rule, const RbHooks* hooks,
                                   uint32_t* rows, size_t* starts);
/* A dataset keeps the bins of its latest training on the CPU, and uses them again while its rows
 * and max_bin are the same. After this call `whole` keeps those of `fold`, under that index, for a
 * later copy of the same rows. It changes no result. */
RB_API RbStatus RbDatasetMarkAsFold(RbDataset* fold, const RbDataset* whole, size_t index);
RB_API void RbDatasetFree(RbDataset* dataset);

/* ---- Workers ---- */

/* The processes or threads that share a table. Each joins its share with the others', and all then
 * make the same calls on the joined datasets, in the same order, and get the same results. */
typedef struct RbWorkers RbWorkers;

/* Inside XGBoost's communicator, the results of XGCommunicatorGetRank and
 * XGCommunicatorGetWorldSize, and the functions XGCommunicatorAllreduce and XGBGetLastError.
 * Another `allreduce` must work in place and return 0. It is asked only for the maximum of int64
 * (data_type 7, op 0) and the wrapping sum of uint64 (data_type 11, op 2). */
typedef struct {
  int rank;
  int world_size;
  int (*allreduce)(void* buffer, size_t count, int data_type, int op);
  const char* (*last_error)(void);
} RbCollective;

RB_API RbStatus RbWorkersCreate(const RbCollective* collective, RbWorkers** out);

typedef struct {
  /* A host that all workers reach, such as XGBoost's tracker. This worker listens on the interface
   * that leads there. If null: on the loopback when all are on one host, and else on every one. */
  const char* toward;
  /* The longest wait for the others, in seconds, or 0 for 30 minutes. A worker whose heartbeat has
   * stopped is given up after half of it or 60 seconds, whichever is shorter. */
  double timeout;
} RbLinkOptions;

/* Optional, and then each worker's first call. Opens TCP links between the workers, which carry all
 * later exchanges in place of the allreduce, until `workers` is freed. They send fewer bytes, and
 * a lost worker makes the others fail where XGBoost's allreduce may hang. If they
 * cannot connect, that is a warning, and the allreduce stays in use. hooks->should_stop is asked
 * during every later wait too. The options and the hooks may be null. */
RB_API RbStatus RbWorkersConnect(RbWorkers* workers, const RbLinkOptions* options,
                                 const RbHooks* hooks);
/* The same workers on the same links, for a piece of work with its own RbWorkersFinish. */
RB_API RbStatus RbWorkersRenew(const RbWorkers* workers, RbWorkers** out);
/* The rows of `share`, which may have none, as part of the table of all workers. */
RB_API RbStatus RbWorkersJoin(RbWorkers* workers, const RbDataset* share, RbDataset** out);
/* Fails on all workers unless all give the same. Trainers do this for their own parameters. */
RB_API RbStatus RbWorkersRequireSame(RbWorkers* workers, const RbParam* params, size_t param_count);
/* Each worker's last call, also after a failure, whose text then becomes the error of whichever
 * call the others are in. `failure` is null after a success. */
RB_API RbStatus RbWorkersFinish(RbWorkers* workers, const char* failure);
RB_API void RbWorkersFree(RbWorkers* workers);

/* ---- Training ---- */

typedef struct RbTrainer RbTrainer;

typedef struct {
  /* Null, or a model to continue, as UBJSON. Parameters that are not given, algorithm_version among
   * them, come from its objective and its manifest. */
  const char* model;
  size_t model_size;
  /* These stand in for parameters that are not given, and go before the model's manifest. */
  const RbParam* fallback_params;
  size_t fallback_param_count;
  int32_t has_custom_objective; /* If nonzero, rounds take their gradients from the caller. */
} RbTrainerOptions;

/* Finds the cuts and bins the table. The hooks serve every later call on the trainer too. The
 * options may be null. */
RB_API RbStatus RbTrainerCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                                const RbTrainerOptions* options, const RbHooks* hooks,
                                RbTrainer** out);
RB_API RbStatus RbTrainerBoostRound(RbTrainer* trainer);
/* With a column of each for every output. With vector leaves, up to as many again may follow, and
 * then choose the splits. */
RB_API RbStatus RbTrainerBoostWithGradients(RbTrainer* trainer, const RbArray* gradients,
                                            size_t gradient_count, const RbArray* hessians,
                                            size_t hessian_count);
/* Changes eta or other tree parameters for the rounds to come. */
RB_API RbStatus RbTrainerSetParams(RbTrainer* trainer, const RbParam* params, size_t param_count);

/* Valid until the next call on the trainer. */
typedef struct {
  size_t rounds;
  const RbParam* params; /* Those that describe the model, defaults included. */
  size_t param_count;
  const char* const* metric_names;
  const RbFloats* metric_numbers; /* Each one's own, such as a slope or quantiles. */
  size_t metric_count;
} RbTrainerState;

RB_API RbStatus RbTrainerGetState(RbTrainer* trainer, RbTrainerState* out);
/* An attribute of the model so far, such as "best_iteration", or null if it has no such one. Valid
 * until the next call on the trainer. */
RB_API RbStatus RbTrainerGetAttribute(RbTrainer* trainer, const char* name, const char** text);
/* The model so far, for XGBoosterLoadModelFromBuffer. Valid until the next call on the trainer. */
RB_API RbStatus RbTrainerSaveModel(RbTrainer* trainer, const char** bytes, size_t* size);
/* Likewise, a model of the rounds from `first` up to `end`, without attributes. */
RB_API RbStatus RbTrainerSaveRounds(RbTrainer* trainer, size_t first, size_t end,
                                    const char** bytes, size_t* size);
RB_API void RbTrainerFree(RbTrainer* trainer);

/* ---- The program that will predict ---- */

typedef struct {
  const char* name; /* With its version, such as "XGBoost 3.5.0". */
  /* Writes the margins that it finds for these CSR rows, row after row, and returns 0 unless it
   * fails. The offsets are int64, the indices uint32 and the values float32. It runs on the calling
   * thread, under the default floating-point settings. */
  int (*predict)(void* user, const RbBatch* rows, float* margins, size_t margin_count);
  void* user;
} RbReader;

/* Both give RB_UNSUPPORTED unless the reader, from its copy of the model, gives the engine's
 * margins on a few rows. Call one before you serve a model with an XGBoost that it has not met. */
RB_API RbStatus RbTrainerCheckReader(RbTrainer* trainer, const RbReader* reader);
RB_API RbStatus RbModelCheckReader(const char* model, size_t size, const RbReader* reader);

/* ---- Evaluation ---- */

/* Follows a trainer's model on a dataset, which may be the one that it trains on. A call on it
 * counts as a call on the trainer. */
typedef struct RbEvaluator RbEvaluator;

RB_API RbStatus RbEvaluatorCreate(RbTrainer* trainer, const RbDataset* dataset, RbEvaluator** out);
/* `count` must be the trainer's metric_count. */
RB_API RbStatus RbEvaluatorScore(RbEvaluator* evaluator, double* scores, size_t count);
/* What XGBoost would predict, or the margins. Valid until the next call on the evaluator. */
RB_API RbStatus RbEvaluatorPredict(RbEvaluator* evaluator, int32_t as_margins, RbFloats* out);
/* Likewise, the margins at which a custom objective takes the next round's gradients. They lack the
 * trees that DART drops for it. */
RB_API RbStatus RbEvaluatorMarginsToFit(RbEvaluator* evaluator, RbFloats* out);

/* A hash of the dataset's rows, in any order. */
RB_API RbStatus RbEvaluatorFingerprint(RbEvaluator* evaluator, uint64_t* out);

/* By its name, a metric is better when larger if it starts with auc, pre, map or ndcg, but for
 * mape. So are the engine's ams and interval-regression-accuracy. */
typedef enum { RB_BY_METRIC = 0, RB_MINIMIZE = 1, RB_MAXIMIZE = 2 } RbGoal;

/* Early stopping. Call it before the first round and after each one. `should_stop` is nonzero once
 * `patience` rounds have followed the best. `goal` is an RbGoal. It watches the last metric, unless
 * `custom_metric` names one of the caller's, which has `custom_score` in this round. The model's
 * attributes keep the state, which a resume on the same rows and parameters carries on. */
RB_API RbStatus RbEvaluatorStopEarly(RbEvaluator* evaluator, size_t patience, int32_t goal,
                                     const char* custom_metric, double custom_score,
                                     int32_t* should_stop);
RB_API void RbEvaluatorFree(RbEvaluator* evaluator);

/* ---- Predictions ---- */

/* A tree model, ours or stock XGBoost's, that predicts the same bits on every machine. It may be
 * shared between threads. */
typedef struct RbPredictor RbPredictor;

typedef struct {
  const RbParam* params; /* Only device and nthread. */
  size_t param_count;
  size_t first_round;
  size_t end_round;   /* 0 stands for the model's end. best_iteration is for the caller to apply. */
  int32_t as_margins; /* If nonzero, the link is left out. */
} RbPredictOptions;

/* From UBJSON, which it does not keep. */
RB_API RbStatus RbPredictorCreate(const char* model, size_t size, RbPredictor** out);
/* How many values a row gets. */
RB_API RbStatus RbPredictorGetWidth(const RbPredictor* predictor, int32_t as_margins, size_t* out);
/* Writes them to the host, row after row; `count` must be the rows times the width. Columns are
 * matched by name if both have names. A category that the model does not list is treated as unseen
 * in training, with a warning. The options may be null. */
RB_API RbStatus RbPredictorPredict(const RbPredictor* predictor, const RbDataset* dataset,
                                   const RbPredictOptions* options, const RbHooks* hooks,
                                   float* out, size_t count);
RB_API void RbPredictorFree(RbPredictor* predictor);

/* ---- Cuts ---- */

typedef struct RbCuts RbCuts;

/* Valid while its RbCuts is. */
typedef struct {
  size_t column_count;
  const uint64_t* ptrs; /* Column j has the cuts from values[ptrs[j]] up to values[ptrs[j + 1]]. */
  const float* values;
  const float* min_values; /* Both extremes are 0 for a column with no values. */
  const float* max_values;
  size_t row_stride; /* The most values that any row has. */
} RbCutsView;

/* The cuts that a training with these parameters would use. */
RB_API RbStatus RbCutsCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                             const RbHooks* hooks, RbCuts** out);
RB_API RbStatus RbCutsGet(const RbCuts* cuts, RbCutsView* out);
RB_API void RbCutsFree(RbCuts* cuts);

/* ---- XGBoost's own training loop ---- */

/* Registers the tree updaters grow_reproboost and grow_reproboost_cuda with the libxgboost that the
 * process has loaded. Gives RB_UNSUPPORTED if that cannot take them. Linking or opening
 * libreproboost_updater.so does the same. */
RB_API RbStatus RbLoadUpdater(void);

/* ---- Sums and digests ---- */

/* The correctly rounded sum. `device` is "cpu", "cuda" or "cuda:N". */
RB_API RbStatus RbExactSum(const RbArray* values, const char* device, const RbHooks* hooks,
                           double* out);

/* The natural logarithm of each value, which must be positive and finite, with the same bits on
 * every machine: for base margins from exposures. */
RB_API RbStatus RbLog(const RbArray* values, float* out);

#define RB_DIGEST_SIZE 65

/* The digest of a tree model that XGBoost saved as UBJSON: 64 hex digits and a null, in
 * RB_DIGEST_SIZE bytes at `out`. */
RB_API RbStatus RbModelDigest(const char* bytes, size_t size, char* out);

/* Fails unless this is a well-formed tree model in XGBoost's JSON. XGBoost's own reader can crash
 * on one that is not. RbModelDigest is such a check for UBJSON. */
RB_API RbStatus RbModelCheckJson(const char* json, size_t size);

/* ---- Audits ---- */

/* These take models as UBJSON, and give a JSON text that is valid until this thread's next call to
 * one of them. docs/verifying.md lists the keys. That models or data differ is no failure. */

RB_API RbStatus RbModelManifest(const char* model, size_t size, const char** json);
RB_API RbStatus RbModelDiff(const char* first, size_t first_size, const char* second,
                            size_t second_size, const char** json);

/* As for RbTrainerBoostWithGradients. They must last until the objective's next call. */
typedef struct {
  const RbArray* gradients;
  size_t gradient_count;
  const RbArray* hessians;
  size_t hessian_count;
} RbDerivatives;

/* Any pointer may be null. */
typedef struct {
  const RbParam* params; /* Only device and nthread. */
  size_t param_count;
  const char* start; /* The stock model that the training continued, or the one it updated. */
  size_t start_size;
  /* The model's custom objective, on the dataset of that index. Returns 0 unless it fails. */
  int (*objective)(void* user, size_t dataset, size_t round, RbFloats margins, RbDerivatives* out);
  void (*after_round)(void* user);
  void* user;
} RbVerifyOptions;

/* Trains the model again from its manifest. It takes several datasets if it was resumed on other
 * data. The options may be null. */
RB_API RbStatus RbModelVerify(const char* model, size_t size, const RbDataset* const* datasets,
                              size_t dataset_count, const RbVerifyOptions* options,
                              const RbHooks* hooks, const char** json);

/* Any pointer may be null. */
typedef struct {
  const RbDataset* evaluation; /* The set that early stopping watched, to repeat that too. */
  const char* eval_metric;     /* What it watched, if the manifest does not say. */
  /* Or else the caller's metric. It gets the predictions on that set, or the margins under a custom
   * objective, and the `user` of the other options. Returns 0 unless it fails. */
  int (*custom_metric)(void* user, RbFloats predictions, double* score);
  int32_t wants_curves; /* If nonzero, the result has each round's score. */
} RbAuditOptions;

/* RbModelVerify, with more options, which may be null too. */
RB_API RbStatus RbModelAudit(const char* model, size_t size, const RbDataset* const* datasets,
                             size_t dataset_count, const RbVerifyOptions* options,
                             const RbAuditOptions* more, const RbHooks* hooks, const char** json);

/* What a certificate says of a table: its `rows` with weight, its `columns`, whether by their
 * number and names it `has_models_columns`, and `rows_sha256`, a hash of its rows as this model's
 * training reads them, which no order of the rows changes. */
RB_API RbStatus RbModelHashRows(const char* model, size_t size, const RbDataset* dataset,
                                const RbHooks* hooks, const char** json);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif /* REPROBOOST_H_ */
