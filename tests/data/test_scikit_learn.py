import pytest
from agreement import assert_agreement, assert_range, cases

pytest.importorskip("sklearn")
pytest.importorskip("pandas")

SETUP = """
import pandas as pd
from sklearn import datasets, preprocessing
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import KFold, train_test_split
X, y = datasets.load_iris(return_X_y=True)
df = pd.read_csv("table.csv")
"""
TABLE = "text,kind,size\n" + "".join(
    f"W{n % 7} a w{n % 3}x,{'pqrs'[n % 4]},{n}\n" for n in range(21)
)

SHAPES = """
X
datasets.load_wine().data
datasets.load_breast_cancer()['data']
datasets.load_digits().images
datasets.load_diabetes().target
datasets.make_moons(30)[0]
datasets.make_circles((10, 20))[1]
datasets.make_blobs(12, 5)[0]
datasets.make_blobs(12, centers=[[0, 0, 0], [1, 1, 1]])[0]
datasets.make_classification(n_samples=9)[0]
datasets.make_regression(9, 3)[1]
datasets.make_regression(9, 3, n_targets=2)[1]
train_test_split(X, y)[1]
train_test_split(X, y, test_size=0.33)[2]
train_test_split(torch.zeros(11, 2), train_size=0.5)[1]
train_test_split(X, test_size=7, train_size=0.1, shuffle=False)[0]
train_test_split(df, test_size=0.2)[0][['size']].values
preprocessing.StandardScaler().fit_transform(X.astype('float32'))
preprocessing.MinMaxScaler().fit(df[['size']]).transform(df[['size']])
preprocessing.LabelEncoder().fit_transform(df['kind'])
np.zeros(len(preprocessing.LabelEncoder().fit(df.values[:, 1]).classes_))
preprocessing.OneHotEncoder().fit_transform(df[['kind', 'size']]).toarray()
preprocessing.OneHotEncoder(sparse_output=False).fit_transform(y.reshape(-1, 1))
PCA(2).fit_transform(X)
CountVectorizer().fit_transform(df['text']).toarray()
TfidfVectorizer(min_df=4).fit_transform(df.text).toarray()
~ PCA(0.95).fit_transform(X)
~ CountVectorizer(ngram_range=(1, 2)).fit_transform(df['text']).toarray()
~ preprocessing.OneHotEncoder(drop='first').fit_transform(df[['kind']]).toarray()
~ X[next(KFold(4).split(X))[1]]
"""
RANGES = """
y
y[:100]
datasets.load_wine().target
datasets.load_digits().target
datasets.make_blobs(centers=5)[1]
train_test_split(X, y, random_state=0)[2]
~ y[next(KFold(4).split(X))[0]]
preprocessing.LabelEncoder().fit_transform(df['kind'].values)
~ y[y < 2]
~ y[np.where(y < 2)[0]]
~ train_test_split(y, train_size=0.5, shuffle=False)[0]
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path


@pytest.mark.parametrize("case", cases(SHAPES))
def test_shape(folder, case):
    assert_agreement(folder, SETUP, case)


@pytest.mark.parametrize("case", cases(RANGES))
def test_range(folder, case):
    assert_range(folder, SETUP, case)
