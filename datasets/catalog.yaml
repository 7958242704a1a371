# The data sets known by name. The fields are those of Entry and File in wrapfs/data/catalog/.

cal500:
  kind: multilabel
  rows: 502
  features: 68
  labels: 174
  cardinality: 26.044
  label_sets: 502
  credit: Turnbull, Barrington, Torres, Lanckriet, "Semantic Annotation and Retrieval of Music
    and Sound Effects", IEEE TASLP 16(2), 2008
  files:
  - name: cal500.arff
    bytes: 492857
    sha256: cfe6097ba5fd6e8584e54911ab9783dcab34e898446b7c9370c71d477eae56d3
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/cal500/cal500.arff
  - name: cal500.xml
    bytes: 7901
    sha256: 877e128531268d7661faa3e44f7bb43cbcda829c0895e49879168775b192728c
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/cal500/cal500.xml

emotions:
  kind: multilabel
  rows: 593
  features: 72
  labels: 6
  cardinality: 1.868
  label_sets: 27
  credit: Trohidis, Tsoumakas, Kalliris, Vlahavas, "Multilabel Classification of Music into Emotions",
    ISMIR 2008
  note: The WRAP paper rounds the cardinality to 1.869.
  bundled:
  - emotions.arff
  - emotions.xml
  files:
  - name: emotions.arff
    bytes: 380476
    sha256: 6f2f790047073d1293ac0872c0d55f2dc98b6177802fc96c6b66b309dfee1e4b
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/emotions/emotions.arff
  - name: emotions.xml
    bytes: 323
    sha256: dbce8e6ccbbb2fcbfd9e9edbb230d7ed12692c6e13f59fdbc0161fa9b6cf2dc0
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/emotions/emotions.xml

birds:
  kind: multilabel
  rows: 645
  features: 260
  onehot_features: 271
  labels: 19
  cardinality: 1.014
  label_sets: 133
  credit: 'Briggs et al., "The 9th annual MLSP competition: New methods for acoustic classification
    of multiple simultaneous bird species in a noisy environment", MLSP 2013'
  note: The feature `location` has 12 categories. No label applies to 294 of the rows.
  files:
  - name: birds-train.arff
    bytes: 539367
    sha256: 8f215db6ee163149901e753977f631ba8bea0e0e8e1abc42b234414822f8ae36
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/birds/birds-train.arff
  - name: birds-test.arff
    bytes: 540883
    sha256: 51ba6326d65ccdd7c755b6461280eb6d2769c7f59d8e12fd4250f91e6ca28326
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/birds/birds-test.arff
  - name: birds.xml
    bytes: 889
    sha256: 0f4ea547b2b3d538c8402662daf689e0d4520cc8b4f5ba113c2e7c01700f010f
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/birds/birds.xml

medical:
  kind: multilabel
  rows: 978
  features: 1449
  labels: 45
  cardinality: 1.245
  label_sets: 94
  credit: Pestian et al., "A shared task involving multi-label classification of clinical free
    text", BioNLP 2007
  note: Needs its XML file, because the -C option in the header points at the wrong columns.
  files:
  - name: medical.arff
    bytes: 129626
    sha256: ad0630a9a409ed0023c3bb56a0be7610b635c1ca185c6035e3b198b01167aac4
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/medical/medical.arff
  - name: medical.xml
    bytes: 1818
    sha256: 51fa9d5c09e48caff3f0a0c75db1c9aa85944f8e35451f3ad8bd56fc422286ce
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/medical/medical.xml

langlog:
  kind: multilabel
  rows: 1460
  features: 1004
  labels: 75
  cardinality: 1.18
  label_sets: 304
  credit: Read, "Scalable multi-label classification", PhD thesis, Waikato, 2010
  note: Needs its XML file, because the -C option in the header points at the wrong columns. The
    WRAP paper counts 286 label sets, not 304.
  files:
  - name: llog.arff
    bytes: 1655263
    sha256: c680833ef5163d67a6a13c06c277420abb125c164a30b0fcf874383324d3cf95
    url: https://raw.githubusercontent.com/mrapp-ke/Boomer/8882de70751e900adad7b962525366f322301dc4/data/llog.arff
  - name: llog.xml
    bytes: 2957
    sha256: 5110d363b6d047c96ca27769d7f033cd8c195e9701e7107e1071d4b7ae51195b
    url: https://raw.githubusercontent.com/mrapp-ke/Boomer/8882de70751e900adad7b962525366f322301dc4/data/llog.xml

enron:
  kind: multilabel
  rows: 1702
  features: 1001
  labels: 53
  cardinality: 3.378
  label_sets: 753
  credit: Klimt and Yang, ECML 2004 (corpus); labelled by the UC Berkeley Enron Email Analysis
    Project; ARFF by Read, Pfahringer, Holmes, ICDM 2008
  files:
  - name: enron.arff
    bytes: 906705
    sha256: d0889ef0576d4e7b5ec0df3b3e4760e476ac11a6e7d7ddeee4c4a34470dedf97
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/enron/enron.arff
  - name: enron.xml
    bytes: 1604
    sha256: ed40c92d7f613eed51714912cab10dddc4ce456262137d8fef230d44c7f4457b
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/enron/enron.xml

scene:
  kind: multilabel
  rows: 2407
  features: 294
  labels: 6
  cardinality: 1.074
  label_sets: 15
  credit: Boutell, Luo, Shen, Brown, "Learning multi-label scene classification", Pattern Recognition
    37(9), 2004
  files:
  - name: scene-train.arff
    bytes: 3127968
    sha256: b53ba93bdf412de922e3960389bcee24744fa3e872ce610511fc1d750888b64d
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/scene/scene-train.arff
  - name: scene-test.arff
    bytes: 3090742
    sha256: ea38d20296b3ff7e220f477a3b802a9bcb2d768881fe6ee163efbc97ea527a42
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/scene/scene-test.arff
  - name: scene.xml
    bytes: 285
    sha256: 55d8b247b949ad5c52e5a73d8c6775ec6e5469ce9682465b45b333b68ee4bcc5
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/scene/scene.xml

yeast:
  kind: multilabel
  rows: 2417
  features: 103
  labels: 14
  cardinality: 4.237
  label_sets: 198
  credit: Elisseeff and Weston, "A kernel method for multi-labelled classification", NIPS 2001
  bundled:
  - yeast.arff.gz
  - yeast.xml
  files:
  - name: yeast.arff
    bytes: 2416688
    sha256: 55c07a3b6ff885ae338fb6987a1d57f55572b29809922c2822c4885c61230dd7
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/yeast/yeast.arff
  - name: yeast.xml
    bytes: 526
    sha256: c3056cc26444b5158b1588d1b73bec9c45429e10f0957ad085903423cb81f247
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/yeast/yeast.xml

slashdot:
  kind: multilabel
  rows: 3782
  features: 1079
  labels: 22
  cardinality: 1.181
  label_sets: 156
  credit: Read, "Scalable multi-label classification", 2010; Read, Pfahringer, Holmes, Frank,
    Machine Learning 85(3), 2011
  note: In MEKA's layout, with no XML file. Two of the labels never occur.
  files:
  - name: SLASHDOT-F.arff
    bytes: 245006
    sha256: 35c7b933211fc39c623252f2289de1460f588265a3df8be2c97f3090708476eb
    url: https://raw.githubusercontent.com/lehneres/edu.uni-tuebingen/c3276a50e69e076dc9e1dd41632c898fe10987de/data/SLASHDOT-F.arff

corel5k:
  kind: multilabel
  rows: 5000
  features: 499
  labels: 374
  cardinality: 3.522
  label_sets: 3175
  credit: Duygulu, Barnard, de Freitas, Forsyth, "Object recognition as machine translation",
    ECCV 2002
  files:
  - name: Corel5k-sparse.arff
    bytes: 377579
    sha256: 12c06161d2367f919f6da912089a6c9180c115cfcefa37afacfdeb903930eb7e
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel5k/Corel5k-sparse.arff
  - name: Corel5k.xml
    bytes: 11222
    sha256: 54ef6a6ccb7ca9b77524052b34b306d5d501661a5609b9d1cc7085b2b597679d
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel5k/Corel5k.xml

bibtex:
  kind: multilabel
  rows: 7395
  features: 1836
  labels: 159
  cardinality: 2.402
  label_sets: 2856
  keep: [iupap, xxiii]  # Each equals a label. The papers use them.
  credit: Katakis, Tsoumakas, Vlahavas, "Multilabel Text Classification for Automated Tag Suggestion",
    ECML/PKDD Discovery Challenge 2008
  files:
  - name: bibtex.arff
    bytes: 3457832
    sha256: a282a6d1fb3cdaf39bde3f81cd4e6079850a7a538a6bc44f8b4ed95dfe1e5014
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/bibtex/bibtex.arff
  - name: bibtex.xml
    bytes: 5880
    sha256: 08fe20013c1e75dcf1888c185f5187c95e76495b8518ce289b4d3afce38d1232
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/bibtex/bibtex.xml

corel16k001:
  kind: multilabel
  rows: 13766
  features: 500
  labels: 153
  cardinality: 2.859
  label_sets: 4803
  credit: Barnard, Duygulu, de Freitas, Forsyth, Blei, Jordan, "Matching Words and Pictures",
    JMLR 3, 2003
  files:
  - name: Corel16k001.arff
    bytes: 17995948
    sha256: 59beb9a4cca30e8a941187780c5723810f2755481ebf3e0785e018c7f48dfedf
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel16k/Corel16k001.arff
  - name: Corel16k001.xml
    bytes: 4650
    sha256: 98dd73595b67dff0681c9af9993e251de40ba414b4c0792821bd5b51022f38bf
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel16k/Corel16k001.xml

delicious:
  kind: multilabel
  rows: 16105
  features: 500
  labels: 983
  cardinality: 19.02
  label_sets: 15806
  credit: Tsoumakas, Katakis, Vlahavas, "Effective and Efficient Multilabel Classification in
    Domains with Large Number of Labels", MMD 2008
  files:
  - name: delicious.arff
    bytes: 3773732
    sha256: b944de0bca910050c11d97eed57d17b073110ea3646a587f3d15d127cf581aab
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/delicious/delicious.arff
  - name: delicious.xml
    bytes: 34303
    sha256: 4e0c0f93c7d86a39b9fca4aaefaa00e9428f2c80277732dfbf03ca48e2c14da2
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/delicious/delicious.xml

tmc2007-500:
  kind: multilabel
  rows: 28596
  features: 500
  labels: 22
  cardinality: 2.22
  label_sets: 1172
  credit: Srivastava and Zane-Ulman, "Discovering recurring anomalies in text reports regarding
    complex space systems", IEEE Aerospace 2005
  note: Mulan published this set twice, and this is the first version. The WRAP paper's scores
    agree with it, although the paper lists the second version's cardinality (2.158) and label
    sets (1341).
  files:
  - name: tmc2007-500.arff
    bytes: 4152533
    sha256: f416dbcc0b5e5df548b7283de669254aa6ae5a2336bf9a439d33625962d610e2
    url: https://raw.githubusercontent.com/tsoumakas/mulan/8ec379b19b8ed9b172f34efa19a7ae976323462a/data/multi-label/tmc2007/tmc2007-500.arff
  - name: tmc2007-500.xml
    bytes: 783
    sha256: cb6a67c8ae72fd9b47d89f77aa5b7f6cafb4ba9c20b1124c65a95a3f2caec38d
    url: https://raw.githubusercontent.com/tsoumakas/mulan/8ec379b19b8ed9b172f34efa19a7ae976323462a/data/multi-label/tmc2007/tmc2007-500.xml

mediamill:
  kind: multilabel
  rows: 43907
  features: 120
  labels: 101
  cardinality: 4.376
  label_sets: 6555
  credit: Snoek, Worring, van Gemert, Geusebroek, Smeulders, "The Challenge Problem for Automated
    Detection of 101 Semantic Concepts in Multimedia", ACM Multimedia 2006
  note: These figures are quoted from the WRAP paper and have not been checked against the file.
  files:
  - name: mediamill.arff
    git_blob_sha1: 99038d22cbe506f8a36ab0bd3900fb620e0d9d9a
    url: https://raw.githubusercontent.com/mrapp-ke/Boomer/8882de70751e900adad7b962525366f322301dc4/data/mediamill.arff
  - name: mediamill.xml
    sha256: 960991532485541a885868c269bf454a6ecdcea3f821ad29ae516eaa5a1bd43b
    url: https://raw.githubusercontent.com/mrapp-ke/Boomer/8882de70751e900adad7b962525366f322301dc4/data/mediamill.xml

eurlex-sm:
  kind: multilabel
  rows: 19348
  features: 5000
  labels: 201
  cardinality: 2.213
  label_sets: 2504
  credit: Loza Mencia and Fuernkranz, "Efficient Pairwise Multilabel Classification for Large-Scale
    Problems in the Legal Domain", ECML/PKDD 2008
  note: These figures are quoted from the WRAP paper and have not been checked against the file.
  files:
  - name: eurlex-sm.arff
    git_blob_sha1: 5338aec1537491bfe8f9ffa49ec043a64787bd1b
    url: https://raw.githubusercontent.com/mrapp-ke/Boomer/8882de70751e900adad7b962525366f322301dc4/data/eurlex-sm.arff
  - name: eurlex-sm.xml
    sha256: 67cdd41c7d7a8cac113f1dc0cf42c9fbd64470363a02cdeb4e06f5a6b62217b8
    url: https://raw.githubusercontent.com/mrapp-ke/Boomer/8882de70751e900adad7b962525366f322301dc4/data/eurlex-sm.xml

dd:
  kind: hierarchical
  rows: 3625
  features: 473
  nodes: 32
  leaves: 27
  budgets: [11, 19, 27, 35, 50]
  credit: Ding and Dubchak, Bioinformatics 17(4), 2001; fold labels from SCOP; file by Hong
    Zhao's group
  note: The features are unscaled, and the rows are in class order.
  files:
  - name: DD.mat
    bytes: 2180312
    sha256: a00103a1bee4e6573e247cf630d570df50d61dc8b9a922c30a946af2b4065606
    url: https://raw.githubusercontent.com/fhqxa/IJCAI2017/dbe230decb56e7aaea1c530b90982f95476a3dab/Protein27DD/DD.mat

f194:
  kind: hierarchical
  rows: 8525
  features: 473
  nodes: 202
  leaves: 194
  budgets: [27, 32, 38, 41, 44]
  credit: Wei, Liao, Gao and Zou, IEEE Trans. NanoBioscience 14(4), 2015; fold labels from
    SCOP; file by Hong Zhao's group
  note: The figures are quoted from the HiFSOT paper; neither they nor the layout were checked
    against the files.
  files:
  - name: Protein194.mat
    git_blob_sha1: fbfc2fa9cdd43574d8f9cb70b81683c5f5ed92de
    url: https://raw.githubusercontent.com/fhqxa/APIN-D-19-01226/892a7b03aad75ae6e2cdc75530a9d9adf8b97947/dataset/Protein194.mat

f194-test:
  kind: hierarchical
  rows: 1420
  features: 473
  nodes: 202
  leaves: 194
  budgets: [27, 32, 38, 41, 44]
  credit: Wei, Liao, Gao and Zou, IEEE Trans. NanoBioscience 14(4), 2015; fold labels from
    SCOP; file by Hong Zhao's group
  note: A sixth of f194, scaled to [0, 1], so its scores say nothing about those published
    for f194. 99 of its classes have fewer than five rows.
  files:
  - name: F194Test.mat
    bytes: 950287
    sha256: 4c16b385d6a20bf1964e6213936d37582699a11d2bee7e0ae7c147a1ef10a495
    url: https://raw.githubusercontent.com/BIGOatMNNU/HFSLDL/3288ae898c918501586f58e8433865ebb6048466/datasets/F194Test.mat

bridges:
  kind: hierarchical
  rows: 108
  features: 11
  nodes: 8
  leaves: 6
  budgets: [2, 4, 6, 9]
  credit: Reich and Fenves, 1990 (UCI Pittsburgh Bridges, version 2); numeric coding by Hong
    Zhao's group
  note: This edition gives the class WOOD to three bridges whose type UCI leaves unknown.
  files:
  - name: Bridges.mat
    bytes: 1295
    sha256: d1df02aacdd118d8b2f95dd1e7af6f76ea18a018c73deb100e59c1839928c688
    url: https://raw.githubusercontent.com/fhqxa/TFS-2016-0893/150f6fe64fc8d00ba82fcef8fda147e6417b50c6/Datasets/Birdges/Bridges.mat

glass:
  kind: hierarchical
  rows: 214
  features: 9
  nodes: 12
  leaves: 7
  budgets: [2, 5, 7, 8]
  credit: B. German, Home Office Forensic Science Service (UCI Glass Identification, 1987)
  note: The bundled copy omits the row id, which gives the class away. No row has class 4.
  target: type
  bundled:
  - glass.csv
  tree: tree.csv
  files:
  - name: glass.data
    bytes: 11903
    sha256: dd67373f4baf2807345df02cbfef2093d342e61ad0d82a4fb79af43ef8ce449d
    url: https://raw.githubusercontent.com/acraig07/KNN-algorithm/f7842782805f3bd70120d11dcccbd80390ca6a19/glass.data

20newsgroups:
  kind: hierarchical
  rows: 18846
  features: 26214
  nodes: 25
  leaves: 20
  budgets: [28, 49, 69, 86, 108]
  credit: Ken Lang, 1995; term counts by Deng Cai
  note: Sparse term counts. The HiFSOT paper scores 3,769 rows that it does not identify,
    under a tree of 27 nodes; the option sample draws as many, and the bundled tree has 25.
  tree: tree.csv
  files:
  - name: 20Newsgroups.mat
    bytes: 3715065
    sha256: dc1418f7291a4c09a4ab3b6a7d31c129d6edad7643ac5ec6bdaf67180a000ae8
    url: https://raw.githubusercontent.com/Saeidhoseinipour/NMTFcoclust/6c12fd903742acebd43a7b214ec95ff4a0e0e1ef/Datasets/20Newsgroups.mat

sun:
  kind: hierarchical
  rows: 22556
  features: 4096
  nodes: 343
  leaves: 324
  budgets: [268, 500, 701, 1069, 1925]
  credit: Xiao, Ehinger, Hays, Torralba and Oliva, IJCV 119(1), 2016; tree by Hong Zhao's
    group
  note: It has no known public address. The figures are quoted from the HiFSOT
    paper. The bundled tree is used, not the file's.
  tree: tree.csv
  files:
  - name: SUN.mat

awaphog:
  kind: hierarchical
  rows: 9607
  features: 252
  nodes: 17
  leaves: 10
  budgets: [37, 62, 103, 117, 154]
  credit: Lampert, Nickisch and Harmeling, CVPR 2009; files by Hong Zhao's group
  note: The figures are quoted from the HiFSOT paper; neither they nor the layout were checked
    against the files.
  files:
  - name: AWAphogTrain.mat
    git_blob_sha1: 671dd8dc98ff45b5e36bfcb7d17ffbe08a0b2e50
    url: https://raw.githubusercontent.com/fhqxa/KNOSYS-D-18-00724/df5de69f1269c5ed1edbf27766264eed3d1396f2/HFSGR/dataset/AWAphogTrain.mat
  - name: AWAphogTest.mat
    git_blob_sha1: ee602c0544dca46ff1917838a41e88c6c18fd87d
    url: https://raw.githubusercontent.com/fhqxa/KNOSYS-D-18-00724/df5de69f1269c5ed1edbf27766264eed3d1396f2/HFSGR/dataset/AWAphogTest.mat

voc2010:
  kind: hierarchical
  rows: 12283
  features: 1000
  nodes: 30
  leaves: 20
  budgets: [10, 30, 67, 104, 164]
  credit: Everingham et al., PASCAL VOC 2010; files by Hong Zhao's group
  note: The figures are quoted from the HiFSOT paper; neither they nor the layout were checked
    against the files.
  files:
  - name: VOCTrain.mat
    git_blob_sha1: 484dbe6ff128c8abebaff996bd2e0b242488b796
    url: https://raw.githubusercontent.com/fhqxa/KNOSYS-D-18-00724/df5de69f1269c5ed1edbf27766264eed3d1396f2/HFSGR/dataset/VOCTrain.mat
  - name: VOCTest.mat
    git_blob_sha1: e38239356b33a5c1ed3d18f36d5649b10584b995
    url: https://raw.githubusercontent.com/fhqxa/KNOSYS-D-18-00724/df5de69f1269c5ed1edbf27766264eed3d1396f2/HFSGR/dataset/VOCTest.mat

clef:
  kind: hierarchical
  rows: 9307
  features: 80
  nodes: 88
  leaves: 63
  budgets: [8, 16, 24, 32, 40]
  credit: Dimitrovski, Kocev, Loskovska and Dzeroski, 2011 (ImageCLEF07); file by Hong Zhao's
    group
  note: The HiFSOT paper does not use this set. Only 58 of its leaves have rows.
  files:
  - name: CLEF63.mat
    bytes: 544290
    sha256: 2d7c25b224dbaa8f3051eebbc647cdef9c49d996e641170418f7be47d6645312
    url: https://raw.githubusercontent.com/fhqxa/APIN-S-18-01010-HFEDA/e29e28fc71d107f4b84400734f33cf2cb4124581/Datasets/CLEF63.mat

arts:
  kind: multilabel
  rows: 5000
  features: 462
  labels: 26
  cardinality: 1.636
  label_sets: 462
  credit: Ueda and Saito, "Parametric Mixture Models for Multi-Labeled Text", NIPS 2002 (Yahoo
    pages)
  note: A reduced edition, in two parts of 2000 and 3000 rows. Rows have unit length, but
    for 26 that are all zero.
  files:
  - name: arts.mat
    bytes: 1710951
    sha256: 978dfa84613f4bacf801f5292a31c7e8a40696b34a9c4c5b3514830d61f160d5
    url: https://raw.githubusercontent.com/peipeilihfut/PMLFS_Partial-Multi-Label-Feature-Selection/88e0711cfc9fca90abbbc77bf8528617bb1f7645/data/arts.mat

business:
  kind: multilabel
  rows: 5000
  features: 438
  labels: 30
  cardinality: 1.588
  label_sets: 161
  credit: Ueda and Saito, "Parametric Mixture Models for Multi-Labeled Text", NIPS 2002 (Yahoo
    pages)
  note: A reduced edition, in two parts of 2000 and 3000 rows. Rows have unit length, but
    for 12 that are all zero.
  files:
  - name: Business.mat
    bytes: 1640308
    sha256: b91c9069b80ce0e56ec4b018714d252c19c3fe7cfeec70038088647e1c39b00e
    url: https://raw.githubusercontent.com/peipeilihfut/PMLFS_Partial-Multi-Label-Feature-Selection/88e0711cfc9fca90abbbc77bf8528617bb1f7645/data/Business.mat

computers:
  kind: multilabel
  rows: 5000
  features: 681
  labels: 33
  cardinality: 1.508
  label_sets: 253
  credit: Ueda and Saito, "Parametric Mixture Models for Multi-Labeled Text", NIPS 2002 (Yahoo
    pages)
  note: A reduced edition, in two parts of 2000 and 3000 rows. Rows have unit length, but
    for 66 that are all zero.
  files:
  - name: Computers.mat
    bytes: 2350125
    sha256: 8cb60b3cabc5f53206d4c18bd77dda2c01301fc0856651f901e593ed4c209b59
    url: https://raw.githubusercontent.com/peipeilihfut/PMLFS_Partial-Multi-Label-Feature-Selection/88e0711cfc9fca90abbbc77bf8528617bb1f7645/data/Computers.mat

education:
  kind: multilabel
  rows: 5000
  features: 550
  labels: 33
  cardinality: 1.461
  label_sets: 308
  credit: Ueda and Saito, "Parametric Mixture Models for Multi-Labeled Text", NIPS 2002 (Yahoo
    pages)
  note: A reduced edition, in two parts of 2000 and 3000 rows. Rows have unit length, but
    for 2 that are all zero.
  files:
  - name: education.mat
    bytes: 2080650
    sha256: d5f9ddaa63060f0a5fc6e5699b687aba7c2c277784761957c517ca0f6355718e
    url: https://raw.githubusercontent.com/peipeilihfut/PMLFS_Partial-Multi-Label-Feature-Selection/88e0711cfc9fca90abbbc77bf8528617bb1f7645/data/education.mat

health:
  kind: multilabel
  rows: 5000
  features: 612
  labels: 32
  cardinality: 1.662
  label_sets: 257
  credit: Ueda and Saito, "Parametric Mixture Models for Multi-Labeled Text", NIPS 2002 (Yahoo
    pages)
  note: A reduced edition, in two parts of 2000 and 3000 rows. Rows have unit length, but
    for 16 that are all zero.
  files:
  - name: Health.mat
    bytes: 2123331
    sha256: c60fc9fb960bd77a09961d84b29e9fa73a25445452742d5c784ffeae7f64075b
    url: https://raw.githubusercontent.com/peipeilihfut/PMLFS_Partial-Multi-Label-Feature-Selection/88e0711cfc9fca90abbbc77bf8528617bb1f7645/data/Health.mat

flags:
  kind: multilabel
  rows: 194
  features: 19
  labels: 7
  cardinality: 3.392
  label_sets: 54
  onehot_features: 43
  credit: Goncalves, Plastino, Freitas, "A Genetic Algorithm for Optimizing the Label Ordering
    in Multi-Label Classifier Chains", ICTAI 2013
  note: The feature `colours` equals the number of labels in 93% of the rows.
  files:
  - name: flags.arff
    bytes: 11281
    sha256: d3ed8b5683f1b27e68069aad2c29388bb57d4caa5041b559e646cc3854a0cd1e
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/flags/flags.arff
  - name: flags.xml
    bytes: 304
    sha256: 7c9ed21a91b716b91f811323e20ee5a260ea2da62a5edcfeb1b91ec855a48f17
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/flags/flags.xml

genbase:
  kind: multilabel
  rows: 662
  features: 1185
  labels: 27
  cardinality: 1.252
  label_sets: 32
  ignore:
  - protein
  credit: Diplaris, Tsoumakas, Mitkas, Vlahavas, "Protein Classification with Multiple Algorithms",
    Panhellenic Conference on Informatics, 2005
  note: The row ID `protein` is left out; papers that print 1186 features count it. 1073 features
    are constant.
  files:
  - name: genbase.arff
    bytes: 3238276
    sha256: cb23052a49191e36e9a59cd661e97d79bed2e3f2583030a206692b57bf1e3671
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/genbase/genbase.arff
  - name: genbase.xml
    bytes: 992
    sha256: 198e8a1d7070e9603119e02e626cedc589db7577339b307b06f5192047b69eb9
    url: https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/genbase/genbase.xml

dd-train:
  kind: hierarchical
  rows: 3020
  features: 473
  nodes: 32
  leaves: 27
  credit: Ding and Dubchak, Bioinformatics 17(4), 2001; fold labels from SCOP; file by Hong
    Zhao's group
  note: With dd-test, the rows of dd in another order. The Hier-FS papers select features
    on this part.
  files:
  - name: DDTrain.mat
    bytes: 2126456
    sha256: 2d5767410f9f290b9dd553520a969c84c3a6dbc467f499d1c15d02e8b6b8ca20
    url: https://raw.githubusercontent.com/BIGOatMNNU/HFSLDL/3288ae898c918501586f58e8433865ebb6048466/datasets/DDTrain.mat

dd-test:
  kind: hierarchical
  rows: 605
  features: 473
  nodes: 32
  leaves: 27
  credit: Ding and Dubchak, Bioinformatics 17(4), 2001; fold labels from SCOP; file by Hong
    Zhao's group
  note: The sixth of dd that is not in dd-train. The Hier-FS papers cross-validate within
    this part.
  files:
  - name: DDTest.mat
    bytes: 423618
    sha256: b7368639d8cd525c308c54d9e286075e9c261709ef5bafd93e5af13839377d83
    url: https://raw.githubusercontent.com/BIGOatMNNU/HFSLDL/3288ae898c918501586f58e8433865ebb6048466/datasets/DDTest.mat

diatoms:
  kind: hierarchical
  rows: 3119
  features: 371
  nodes: 399
  leaves: 311
  credit: Dimitrovski, Kocev, Loskovska and Dzeroski, "Hierarchical classification of diatom
    images using ensembles of predictive clustering trees", Ecological Informatics (images
    of the ADIAC database)
  note: In two parts of 2065 and 1054 rows. The features are unscaled, and 186 rows have an
    inner node as their class.
  files:
  - name: Diatoms_train.arff
    bytes: 2750249
    sha256: 19baf9a53db0d3e636481c3b80d0f6532ddb9586f829e22c9cb326effc917e36
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/Diatoms_train.arff
  - name: Diatoms_test.arff
    bytes: 1412687
    sha256: 04c4ae6e90297e3da1771615f0ac2a535a0ea5bd4c0625d43052b5130e2f6a09
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/Diatoms_test.arff

imclef07d:
  kind: hierarchical
  rows: 11006
  features: 80
  nodes: 47
  leaves: 26
  credit: Dimitrovski, Kocev, Loskovska and Dzeroski, "Hierarchical annotation of medical
    images", Pattern Recognition 44(10-11), 2011
  note: In two parts of 10000 and 1006 rows. Six test rows repeat the features of a training
    row.
  files:
  - name: ImCLEF07D_Train.arff
    bytes: 1732440
    sha256: ca6eaafd72bfdf4c78d8cee708d589e3139da206ae07e9ff9b74e67fe4900a09
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/ImCLEF07D_Train.arff
  - name: ImCLEF07D_Test.arff
    bytes: 176478
    sha256: 404870af634965a267609e1139a844bf984ad886ced7a928826a85475ba4e595
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/ImCLEF07D_Test.arff

saiapr:
  kind: hierarchical
  rows: 5000
  features: 512
  nodes: 256
  leaves: 203
  credit: Escalante et al., "The segmented and annotated IAPR TC-12 benchmark", Computer Vision
    and Image Understanding, 2010; file by Hong Zhao's group
  note: A sample of the benchmark. 970 rows have an inner node as their class, and 45 leaves
    have no rows.
  files:
  - name: SAIAPRok5000.mat
    bytes: 2366407
    sha256: 1939df2ecbec9338bfcb19c840a69a1ff569bc1e0ae123ea2d21c479fe32cda7
    url: https://raw.githubusercontent.com/fhqxa/TFS-2016-0893/150f6fe64fc8d00ba82fcef8fda147e6417b50c6/Datasets/SAIAPR/SAIAPRok5000.mat

anuran:
  kind: hierarchical
  rows: 7195
  features: 22
  nodes: 23
  leaves: 10
  levels:
  - Family
  - Genus
  - Species
  ignore:
  - RecordID
  groups: RecordID
  credit: Colonna, Nakamura, Cristo and Gordo, 2015 (UCI Anuran Calls (MFCCs), doi:10.24432/C5CC9H)
  note: '`RecordID` gives the groups. It names one of 60 recordings, each of one species, so folds
    that split a recording would give scores that are too high.'
  files:
  - name: Frogs_MFCCs.csv
    bytes: 2209978
    sha256: 5d134d8214c4f57ffe244ebcb7c1f69c65ad3735e2f797f96a09b869bcd73c58
    url: https://raw.githubusercontent.com/mehtajinesh/HCA-DBSCAN/46b72730bfd91bc287bb1e651d6616e2c25500a0/Frogs_MFCCs.csv

cellcycle-fun:
  kind: multilabel
  rows: 3757
  features: 77
  labels: 499
  cardinality: 8.758
  label_sets: 2320
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the FunCat tree. The training and validation parts have 2476 rows,
    and the test part 1281.
  files:
  - name: cellcycle_FUN.train.arff
    bytes: 705761
    sha256: 4c97ccf6f15b49392b3bda7fec1f601ed921746ef0b78d6fcd4c85a0424dfd66
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/cellcycle_FUN/cellcycle_FUN.train.arff
  - name: cellcycle_FUN.valid.arff
    bytes: 373560
    sha256: 8914f37522a484ce1790625e4993d89eed73ce4f6d667711c691a389e3a4f982
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/cellcycle_FUN/cellcycle_FUN.valid.arff
  - name: cellcycle_FUN.test.arff
    bytes: 560351
    sha256: 2dd7798e23375743b2e31e0236d9a6cb7a73351a777efe381946105417fd1299
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/cellcycle_FUN/cellcycle_FUN.test.arff

cellcycle-go:
  kind: multilabel
  rows: 3751
  features: 77
  labels: 4125
  cardinality: 34.91
  label_sets: 3056
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the Gene Ontology, a DAG. The training and validation parts have
    2473 rows, and the test part 1278.
  files:
  - name: cellcycle_GO.train.arff
    bytes: 846744
    sha256: 84b1e37e1b8db8361d77808fcd2fd565ea42fc1f4a26401a314f9d28d48a56be
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/cellcycle_GO/cellcycle_GO.train.arff
  - name: cellcycle_GO.valid.arff
    bytes: 501708
    sha256: d0a95ce316e388231a3dd4261a39a0765aa27e7c232fe2cc302415798cd77dec
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/cellcycle_GO/cellcycle_GO.valid.arff
  - name: cellcycle_GO.test.arff
    bytes: 696543
    sha256: 7fc5630e627e18b77f6531f7f4c8072813f6099872039e85091ba1ca4a9161ef
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/cellcycle_GO/cellcycle_GO.test.arff

derisi-fun:
  kind: multilabel
  rows: 3725
  features: 63
  labels: 499
  cardinality: 8.787
  label_sets: 2295
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the FunCat tree. The training and validation parts have 2450 rows,
    and the test part 1275.
  files:
  - name: derisi_FUN.train.arff
    bytes: 522144
    sha256: b690141953247c3e78a6a65840ae6bcdbff5630c34ab7cef04b703f8844ab847
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/derisi_FUN/derisi_FUN.train.arff
  - name: derisi_FUN.valid.arff
    bytes: 276855
    sha256: 7e68397a67cb574c28789fb64ecbd6e431a6fdeaa7ee64e0bd1cd6b4e855c424
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/derisi_FUN/derisi_FUN.valid.arff
  - name: derisi_FUN.test.arff
    bytes: 417053
    sha256: 8507f5c56bedb86b737632972e22385859aa9f6cd2788c899eb0f5bb0bae9ba0
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/derisi_FUN/derisi_FUN.test.arff

derisi-go:
  kind: multilabel
  rows: 3719
  features: 63
  labels: 4119
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the Gene Ontology, a DAG. The training and validation parts have
    2447 rows, and the test part 1272.
  files:
  - name: derisi_GO.train.arff
    bytes: 662906
    sha256: 7e1b88f652bfe4ef52690677d6daeb31ed3c418b40cf48a3ffbd93bc6352388d
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/derisi_GO/derisi_GO.train.arff
  - name: derisi_GO.valid.arff
    bytes: 404767
    sha256: ba1d6cefd0cf9ab149206dff54726af7bff5ff166982558006634482974cf246
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/derisi_GO/derisi_GO.valid.arff
  - name: derisi_GO.test.arff
    bytes: 553268
    sha256: 8221ded151b87dbcb6599b686ed1db6cb8621aa99a9930358f656b3f26957f93
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/derisi_GO/derisi_GO.test.arff

eisen-fun:
  kind: multilabel
  rows: 2424
  features: 79
  labels: 461
  cardinality: 9.2
  label_sets: 1565
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the FunCat tree. The training and validation parts have 1587 rows,
    and the test part 837.
  files:
  - name: eisen_FUN.train.arff
    bytes: 496392
    sha256: 6c92516517f6bb041ae1058fc948444bc3117e0c3b394743d33765122da89fbb
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/eisen_FUN/eisen_FUN.train.arff
  - name: eisen_FUN.valid.arff
    bytes: 252211
    sha256: f60f30c2806818ea840bb65fe8758a0da6cd257c0827b43661f77fab5ccaf091
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/eisen_FUN/eisen_FUN.valid.arff
  - name: eisen_FUN.test.arff
    bytes: 394313
    sha256: bb55674c313f9916f5b3ee675d6bc0e7463216f927035de28a539187cdc31dc1
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/eisen_FUN/eisen_FUN.test.arff

eisen-go:
  kind: multilabel
  rows: 2418
  features: 79
  labels: 3573
  cardinality: 38.042
  label_sets: 2011
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the Gene Ontology, a DAG. The training and validation parts have
    1583 rows, and the test part 835.
  files:
  - name: eisen_GO.train.arff
    bytes: 611356
    sha256: f676731f646932e80675136a63c54fb3a65ccdf73dd5c6e4e5e8e6e37c4ccb38
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/eisen_GO/eisen_GO.train.arff
  - name: eisen_GO.valid.arff
    bytes: 358245
    sha256: 2f86e74250a146c731cffbd7e1bccf4bae909cb7901d054641910bc935a50da9
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/eisen_GO/eisen_GO.valid.arff
  - name: eisen_GO.test.arff
    bytes: 506778
    sha256: 7553824793bf0cef4e220e26784e29b617bbd5c8346657a451384a3d61feffb2
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/eisen_GO/eisen_GO.test.arff

gasch1-fun:
  kind: multilabel
  rows: 3764
  features: 173
  labels: 499
  cardinality: 8.741
  label_sets: 2316
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the FunCat tree. The training and validation parts have 2480 rows,
    and the test part 1284.
  files:
  - name: gasch1_FUN.train.arff
    bytes: 1557060
    sha256: bc4615eb1cc93e5db3c757410f81dffce3eb3e39fd98924de4b78f568c344618
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/gasch1_FUN/gasch1_FUN.train.arff
  - name: gasch1_FUN.valid.arff
    bytes: 813474
    sha256: 07b42428dca0b88731f35d7461a23502410eb648aee12b770fa82d90eb31337d
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/gasch1_FUN/gasch1_FUN.valid.arff
  - name: gasch1_FUN.test.arff
    bytes: 1227356
    sha256: cab4d135b93adea14c65364d38d302fd3d09b287fc0cba1d58acc2b2f63307b7
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/gasch1_FUN/gasch1_FUN.test.arff

gasch1-go:
  kind: multilabel
  rows: 3758
  features: 173
  labels: 4125
  cardinality: 34.88
  label_sets: 3055
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the Gene Ontology, a DAG. The training and validation parts have
    2477 rows, and the test part 1281.
  files:
  - name: gasch1_GO.train.arff
    bytes: 1696700
    sha256: 505da8e15b6e9a5efb21864372f81470ee0f32d9bf4a296c26eb78ee69ebdc79
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/gasch1_GO/gasch1_GO.train.arff
  - name: gasch1_GO.valid.arff
    bytes: 941671
    sha256: 5997a129c0d5a5e7e891c27fccf65c51337d7aaf4c66ab77e9302c5ea067b868
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/gasch1_GO/gasch1_GO.valid.arff
  - name: gasch1_GO.test.arff
    bytes: 1362075
    sha256: bc2895f1062504482698a9b5e041427756888e513774d091d5f68cccb8011a93
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/gasch1_GO/gasch1_GO.test.arff

gasch2-fun:
  kind: multilabel
  rows: 3779
  features: 52
  labels: 499
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the FunCat tree. The training and validation parts have 2488 rows,
    and the test part 1291.
  files:
  - name: gasch2_FUN.train.arff
    bytes: 574169
    sha256: 2a793028d1b3e4b686612f88be26a175933e56ed03616a611d1912d586ef4fc4
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/gasch2_FUN/gasch2_FUN.train.arff
  - name: gasch2_FUN.valid.arff
    bytes: 301142
    sha256: ad1afe188bc646606d6565bb1ff0427fa3a17cf99f5ba3f09ddfab2616dded9d
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/gasch2_FUN/gasch2_FUN.valid.arff
  - name: gasch2_FUN.test.arff
    bytes: 453510
    sha256: 4a0a993d2a03fb391f49a4d282622f55b00ca59d9b2aded242ee5c69f3cedee7
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/gasch2_FUN/gasch2_FUN.test.arff

gasch2-go:
  kind: multilabel
  rows: 3773
  features: 52
  labels: 4131
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the Gene Ontology, a DAG. The training and validation parts have
    2485 rows, and the test part 1288.
  files:
  - name: gasch2_GO.train.arff
    bytes: 715886
    sha256: 3ec204ab8c0adf9431c35c2f888f9a68b3ef627407d64c480ff7186a14724b29
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/gasch2_GO/gasch2_GO.train.arff
  - name: gasch2_GO.valid.arff
    bytes: 429519
    sha256: 65b482fcf419248d8bd76bc2ef355d67fa9c1b3e5a683601b5f6595e575a272f
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/gasch2_GO/gasch2_GO.valid.arff
  - name: gasch2_GO.test.arff
    bytes: 590436
    sha256: 7e24abde7788aa3192ac747c74cff9968f606cc46b744212f7244b318579b02f
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/gasch2_GO/gasch2_GO.test.arff

seq-fun:
  kind: multilabel
  rows: 3919
  features: 478
  onehot_features: 530
  labels: 499
  cardinality: 8.551
  label_sets: 2341
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the FunCat tree. The training and validation parts have 2580 rows,
    and the test part 1339.
  files:
  - name: seq_FUN.train.arff
    bytes: 3289292
    sha256: 619ada644b8c3e5c7d2aef0a56bf24797e4c844954ec5bc75f7b984521ba475c
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/seq_FUN/seq_FUN.train.arff
  - name: seq_FUN.valid.arff
    bytes: 1716739
    sha256: 564effba89ad5c3a7d3992e841cf9d9165648b075815113ec31b5c16e91cd4bd
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/seq_FUN/seq_FUN.valid.arff
  - name: seq_FUN.test.arff
    bytes: 2606056
    sha256: 1336093a2b6712000f04db55cd36bc3fc0d799a0551f173f5b47a04191c29dd9
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/seq_FUN/seq_FUN.test.arff

seq-go:
  kind: multilabel
  rows: 3900
  features: 478
  onehot_features: 530
  labels: 4133
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the Gene Ontology, a DAG. The training and validation parts have
    2568 rows, and the test part 1332.
  files:
  - name: seq_GO.train.arff
    bytes: 3415226
    sha256: 19ffacc00e7d673c480184f72e584e726e5b3336d78ef0778a99ae4511b5c177
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/seq_GO/seq_GO.train.arff
  - name: seq_GO.valid.arff
    bytes: 1839843
    sha256: 0ee091a9c315ac6ee0a1711c1b85fc1d85c80a77f0b5620034dbfe8b7e41562b
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/seq_GO/seq_GO.valid.arff
  - name: seq_GO.test.arff
    bytes: 2733226
    sha256: 378555eadd9771876d69ddcb9fbc87fb1d6d0537b1244db0f1bbfc2d025e40db
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/seq_GO/seq_GO.test.arff

spo-fun:
  kind: multilabel
  rows: 3703
  features: 80
  onehot_features: 87
  labels: 499
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the FunCat tree. The training and validation parts have 2437 rows,
    and the test part 1266.
  files:
  - name: spo_FUN.train.arff
    bytes: 648397
    sha256: 8049c3a620b8fcbbbe3f195ccca7dafb36372fce418d9bfe49d6ffadd4bcf6ca
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/spo_FUN/spo_FUN.train.arff
  - name: spo_FUN.valid.arff
    bytes: 343575
    sha256: 5ab7eaab567b80144299761abec833aa1a4a1115a347819362d06a149b43b0cf
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/spo_FUN/spo_FUN.valid.arff
  - name: spo_FUN.test.arff
    bytes: 515774
    sha256: 18a9be63b28d636e767b5886121dee5ddc8ae5a61a05098408d1b8991419f284
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_FUN/spo_FUN/spo_FUN.test.arff

spo-go:
  kind: multilabel
  rows: 3697
  features: 80
  onehot_features: 87
  labels: 4119
  credit: Clare, 2003; labels and files by Vens, Struyf, Schietgat, Dzeroski and Blockeel,
    Machine Learning 73(2), 2008
  note: Yeast genes under the Gene Ontology, a DAG. The training and validation parts have
    2434 rows, and the test part 1263.
  files:
  - name: spo_GO.train.arff
    bytes: 788785
    sha256: 10569d71726d0cd130e07e23f290ecdae32d5e31b0af6b0ea6fd0a8545fec72e
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/spo_GO/spo_GO.train.arff
  - name: spo_GO.valid.arff
    bytes: 471412
    sha256: a60d2dd1d0c6c0141d7d9fc5cbb78ef0da2b6485ea9917cde613df01afb58f18
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/spo_GO/spo_GO.valid.arff
  - name: spo_GO.test.arff
    bytes: 651582
    sha256: f9b151a2c8f48c18ac6b65d259fffaec749c5143b82b562a038e4be970da3691
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/datasets_GO/spo_GO/spo_GO.test.arff

enron-tree:
  kind: multilabel
  rows: 1648
  features: 1001
  labels: 56
  cardinality: 5.3
  label_sets: 706
  also_score:
  - '1'
  credit: Klimt and Yang, ECML 2004 (corpus); labelled by the UC Berkeley Enron Email Analysis
    Project
  note: The labels form a tree. In two parts of 988 and 660 rows. Every row has the label
    `1`, which is scored because the published figures score it.
  files:
  - name: Enron_corr_trainvalid.arff
    bytes: 2075000
    sha256: 8265622b84c9ebe6603b64ad5ce82d78ed8709bd66793b80f14f0018d5ef51bf
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/Enron_corr_trainvalid.arff
  - name: Enron_corr_test.arff
    bytes: 1415090
    sha256: 1ae0864a6574b14a5e1b9d614d38ae66ede8c0a253774161dfdf42ebe6d49d11
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/Enron_corr_test.arff

imclef07a:
  kind: hierarchical
  rows: 11006
  features: 80
  nodes: 97
  leaves: 63
  credit: Dimitrovski, Kocev, Loskovska and Dzeroski, "Hierarchical annotation of medical
    images", Pattern Recognition 44(10-11), 2011
  note: In two parts of 10000 and 1006 rows.
  files:
  - name: ImCLEF07A_Train.arff
    bytes: 1732622
    sha256: fe240039db5272579924897bcac6c0c38b6cb117277aa49281a2ec936b01e7c9
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/ImCLEF07A_Train.arff
  - name: ImCLEF07A_Test.arff
    bytes: 176660
    sha256: e95c33e0bc8a23be9b093bc34268404c47f304739bd73eceda58f8cbc42a90fb
    url: https://raw.githubusercontent.com/EGiunchiglia/C-HMCNN/e887855ab4b3b8f22e4fafc80a0a33c1d1ac0041/HMC_data/others/ImCLEF07A_Test.arff
