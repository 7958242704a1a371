# The data sets known by name. The fields are those of Entry and File in wrapfs/data/catalog.py.

cal500:
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
  rows: 7395
  features: 1836
  labels: 159
  cardinality: 2.402
  label_sets: 2856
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
  task: multilabel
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
