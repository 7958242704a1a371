# The names that the user docs show, each under the place where it is used. Programs rely on them,
# so never remove one. Add a name here to promise it too.

wrapfs: cache compare datasets folds init methods predict report run select stats table
wrapfs cache: info prune
wrapfs cache info: --out
wrapfs cache prune: --out
wrapfs compare: --columns --encoding --format --format=csv --format=json --format=latex
  --format=markdown --format=text --rows --rows=dataset --rows=method
wrapfs datasets: download info list
wrapfs datasets info: --also-score --case-sensitive --categories --encoding --features --groups
  --header --ignore --keep --label-file --label-sets --labels --levels --min-label-rows --missing
  --no-header --nominal --nominal=codes --nominal=onehot --path-separator --sample --sheet
  --tag-separator --target --text --transposed --tree --unknown-labels --xml
wrapfs folds: --data --data=arff --data=csv --data=mat --force --out
wrapfs init: --also-score --case-sensitive --categories --encoding --features --force --groups
  --header --ignore --keep --label-file --label-sets --labels --levels --min-label-rows --missing
  --no-header --nominal --nominal=codes --nominal=onehot --out --own-split --path-separator --sample
  --sheet --tag-separator --target --text --transposed --tree --unknown-labels --xml
wrapfs predict: --also-score --case-sensitive --categories --dataset --encoding --features --force
  --groups --header --ignore --keep --label-file --label-sets --labels --levels --method
  --min-label-rows --missing --no-header --nominal --nominal=codes --nominal=onehot --out
  --path-separator --sample --sheet --tag-separator --target --text --threshold --transposed --tree
  --unknown-labels --xml
wrapfs report: --alpha --columns --control --convention --convention=paper --convention=standard
  --digits --encoding --force --higher-is-better --lower-is-better --methods --metric --missing
  --missing=drop --missing=worst --names --no-std --out --paired --paired=corrected --paired=plain
  --protocol --ranks --rope --rows --rows=dataset --rows=method --transpose
wrapfs run: --dry-run --force --fresh --jobs --out --scheduler --skip-unavailable --timeout
wrapfs select: --also-score --case-sensitive --categories --encoding --features --force --groups
  --header --ignore --keep --label-file --label-sets --labels --levels --method --min-label-rows
  --missing --no-header --nominal --nominal=codes --nominal=onehot --out --path-separator --per-node
  --sample --scaling --scaling=auto --scaling=minmax --scaling=none --scaling=standard --sheet
  --tag-separator --target --text --transposed --tree --unknown-labels --xml -k
wrapfs stats: --alpha --columns --control --convention --convention=paper --convention=standard
  --encoding --format --format=csv --format=json --format=latex --format=markdown --format=text
  --higher-is-better --lower-is-better --methods --metric --missing --missing=drop --missing=worst
  --paired --paired=corrected --paired=plain --protocol --rope --rows --rows=dataset --rows=method
wrapfs table: --alpha --columns --control --convention --convention=paper --convention=standard
  --digits --encoding --format --format=csv --format=latex --format=markdown --format=text
  --higher-is-better --lower-is-better --methods --metric --missing --missing=drop --missing=worst
  --names --no-std --paired --paired=corrected --paired=plain --protocol --ranks --rope --rows
  --rows=dataset --rows=method --transpose

config: budgets classifier damage datasets duplicates extends first_folds folds holdout methods
  metrics nominal per_label protocol repeats role scaling seed stratify tune_by
config classifier: class estimator params
config datasets: also_score budgets case_sensitive categories data duplicates encoding features
  groups header ignore keep label_file label_sets labels levels min_label_rows missing name nominal
  own_split path path_separator sample select_on sheet splits tag_separator target text transposed
  tree unknown_labels xml
config methods: checked class estimator grid method name params predictions scaling sweep threshold
  trace
config metrics: function higher_is_better name

methods: all-features br br-kernel camel d2f ecc fimf fisher forest forward glocal grro hier-fs
  hifsot hirr hmc-forest hmc-local kernel-ridge lift lift-kernel llsf lsml mdfs mim mlknn
  mlknn-as-published mlsf mrmr pml-ni pmu prior rakel rakel-as-published random-features relief rfs
  ridge scls wrap wrap-auto wrap-degenerate wrap-kernel wrap-robust
metrics: accuracy average_precision coverage example_accuracy example_f1 example_precision
  example_recall fit_seconds fmax hamming_loss hierarchical_f1 hierarchical_f1_with_root lca_f1
  macro_auc macro_average_precision macro_f1 micro_auc micro_f1 one_error pooled_average_precision
  precision_at_1 precision_at_3 predict_seconds ranking_loss search_seconds stability
  subset_accuracy tree_induced_error violations
protocols: classification multilabel-selection per-node-selection selection
method all-features: n_features_to_select
method forest: random_state
method kernel-ridge: alpha n_landmarks random_state
method random-features: n_features_to_select random_state
method ridge: alpha

python: AutoWRAP BinaryRelevance CAMEL D2F Dataset ECC FIMF FisherScore ForwardSelection GLOCAL GRRO
  HMCForest HMCLocal HiFSOT HierFS Hierarchy InputError KernelWRAP LIFT LLSF LSML MDFS MIM MLSF
  MLkNN MRMR PMLNI PMU RAkEL RFS ReliefF Results RobustWRAP SCLS WRAP load_dataset load_results run
  score
AutoWRAP(): hierarchy metric n_landmarks random_state
BinaryRelevance(): C calibrate gamma kernel random_state
D2F(): binning n_bins n_features_to_select
Dataset: X columns feature_names groups hierarchy label_names n_train name notes y
Dataset(): X feature_names groups hierarchy label_names n_train name notes y
ECC(): C calibrate n_chains random_state
FIMF(): binning n_bins n_features_to_select n_paired_labels
FisherScore(): n_features_to_select
ForwardSelection(): n_features_to_select penalty standardise
GRRO(): alpha beta binning n_bins n_features_to_select
Hierarchy: children flat leaves name nodes parent path root
Hierarchy(): names parents
HierFS(): alpha beta hierarchy n_features_to_select penalty rounds
HiFSOT(): C hierarchy loss max_rounds mu n_features_to_select random_state ranking solver tol
HMCLocal(): hierarchy random_state
HMCForest(): hierarchy n_estimators random_state
KernelWRAP(): alpha lambda1 lambda2 lambda3 max_rounds n_landmarks random_state sigma tol
LIFT(): C calibrate gamma kernel random_state ratio
LLSF(): alpha beta max_rounds
load_dataset(): also_score case_sensitive categories encoding features groups header ignore keep
  label_file label_sets labels levels min_label_rows missing nominal path_separator sample sheet
  source tag_separator target text transposed tree unknown_labels xml
load_results(): convention
MDFS(): alpha beta gamma max_rounds n_features_to_select tol
MIM(): binning n_bins n_features_to_select
MLkNN(): as_published k smoothing
MLSF(): C alpha epsilon gamma n_groups random_state rho
MRMR(): n_features_to_select
PMU(): binning n_bins n_features_to_select
RAkEL(): C base disjoint k n_models random_state
ReliefF(): k n_features_to_select
Results: label_scores notes report scores stats table
Results.report(): control digits force metric names out ranks std transpose
Results.stats(): control metric
Results.table(): metric
RFS(): gamma max_rounds n_features_to_select tol
run(): config convention force fresh jobs out scheduler skip_unavailable timeout verbose
SCLS(): binning n_bins n_features_to_select
score(): Y convention k predictions scores
WRAP(): alpha embed lambda1 lambda2 lambda3 max_rounds random_state tol
