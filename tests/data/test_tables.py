"""CSV files through pandas, NumPy and `csv`."""

import pytest
from agreement import assert_agreement, assert_range, cases, checked, claimed

pytest.importorskip("pandas")

SETUP = "import csv\nimport pandas as pd\ndf = pd.read_csv('table.csv')"
TABLE = "id,size,weight,kind,grade,note\n" + "".join(
    f'{n},{n % 4},{"" if n == 3 else n / 4},{"abc"[n % 3]},{1 + n // 4},"w{n % 5} x, y{n % 2}"\n'
    for n in range(20)
)
FILES = {
    "table.csv": TABLE,
    "numbers.txt": "# made by hand\n" + "".join(f"{n} {n / 2}  {n % 3}\n" for n in range(6)),
    "euro.csv": "# a; b\nx;y\n1,5;2\n\n2,5;3\n",
    "one.csv": "1,2,3\n",
}

SHAPES = """
df[['size', 'weight']].values
df.grade.values
df['weight'].to_numpy(np.float32)
df.drop(columns=['kind', 'note']).values
df.drop(['kind', 'note', 'weight'], axis=1).to_numpy()
df.drop('note', axis=1, inplace=True) ;; del df['kind'] ;; df.values
df.pop('note') ;; df.pop('kind') ;; df.astype('float32').values
df.iloc[:, :3].values
df.iloc[2:7, [0, 4]].values
df.iloc[4, :3].values
df.iloc[4, 4]
df.iloc[4]['grade']
df.loc[:, 'id':'weight'].values
df[df.columns[1:3]].values
df[[c for c in df.columns if c not in ('kind', 'note')]].values
df[df.columns.drop(['kind', 'note'])].values
df.select_dtypes('number').values
df.dropna()[['id', 'weight']].values
df[['id', 'weight']].fillna(0).values
df['new'] = df['size'] * 0.5 + df['id'] ;; df[['new', 'id']].values
df['grade'] -= 1 ;; df['grade'].values
df = df.assign(flag=1) ;; df.iloc[:, 6:].values
df.columns = list('uvwxyz') ;; df[['u', 'v']].values
df.rename(columns={'id': 'key'})[['key']].values
df.set_index('id').iloc[:, :2].values
pd.get_dummies(df.drop(columns='note'), dtype=float).values
pd.get_dummies(df[['size', 'id']], columns=['size'], drop_first=True).astype(float).values
pd.get_dummies(df['kind'], dtype=np.float32).values
pd.concat([df, df])[['id', 'size']].values
pd.concat([df['id'], df[['size', 'weight']]], axis=1).values
df['kind'].map({'a': 0, 'b': 1, 'c': 2}).values
np.zeros((df['kind'].nunique(), len(df.grade.unique()), len(df), df.shape[1]))
np.zeros(df['grade'].max() + 1)
x = df[['weight']] ;; ((x - x.mean()) / x.std()).values
df.sample(frac=0.5)[['id']].values
pd.DataFrame(np.zeros((3, 2)), columns=['a', 'b'])['a'].values
pd.DataFrame({'a': [1, 2], 'b': [0.5, 1.5]}).values
pd.read_csv('table.csv', usecols=['weight', 'id'], nrows=3).values
pd.read_csv('table.csv', index_col=0).iloc[:, :2].values
pd.read_csv('table.csv', header=None, skiprows=1)[[0, 1]].values
pd.read_csv('euro.csv', sep=';', decimal=',', comment='#').values
pd.read_csv('numbers.txt', sep=r'\\s+', comment='#', names=['a', 'b', 'c']).values
np.loadtxt('numbers.txt')
np.loadtxt('numbers.txt', np.float32, usecols=2)
np.loadtxt('one.csv', delimiter=',')
np.loadtxt('one.csv', delimiter=',', ndmin=2)
np.genfromtxt('table.csv', delimiter=',', skip_header=1, usecols=(0, 1, 2))
np.array([[float(v) for v in row] for row in csv.reader(open('one.csv'))], np.float32)
~ df.insert(0, 'first', 1.5) ;; df.iloc[:, :-3].values
~ df.eval('both = id + size', inplace=True) ;; df.drop(columns=['kind', 'note']).values
~ df.query('id > 4', inplace=True) ;; df[['id']].values
~ df[df['grade'] < 3][['id', 'size']].values
~ df.loc[20] = df.loc[0] ;; df[['id']].values
~ df.loc[:, 'more'] = 1 ;; df.drop(columns=['kind', 'note']).values
~ df['late'] = df['id'][5:] ;; df['late'].values
~ df['size'].shift(1).values
~ df['kind'].map({'a': 0}).values
~ df.reset_index().drop(columns=['kind', 'note']).values
~ df.dropna(axis=1).drop(columns=['kind', 'note']).values
~ df[['id', 'size']].T.values
~ df.loc[2:5, ['id']].values
~ df[[n % 2 == 0 for n in range(20)]][['id']].values
~ df['id'].apply(lambda n: pd.Series([n, n])).values
~ df['id'].apply(lambda n: [n, n]).tolist()
~ df.groupby('kind')[['id', 'size']].mean().values
~ (df['id'] + df['id'][:5]).values
"""
RANGES = """
df['grade'].values
df['grade'].tolist()
df[['size', 'grade']].values[:, 0]
df.iloc[:8]['grade'].values
(df['grade'] - 1).values
g = df['grade'].to_numpy() ;; g - g.min()
df['kind'].astype('category').cat.codes.values
pd.factorize(df['kind'])[0]
df.kind.map({k: n for n, k in enumerate(df.kind.unique())}).values
np.loadtxt('numbers.txt')[:, -1]
~ df[df.grade < 3]['grade'].values
~ df.loc[df.grade > 2, 'grade'] = 0 ;; df['grade'].values
~ df['grade'] = df['grade'].replace(5, 0) ;; df['grade'].values
~ df.drop(df[df.grade == 5].index, inplace=True) ;; df['grade'].values
~ g = df['grade'].values.copy() ;; g[g == 5] = 0 ;; g
~ df.sort_values('id', ascending=False)['grade'].values[-4:]
"""


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("case", cases(SHAPES))
def test_shape(folder, case):
    assert_agreement(folder, SETUP, case)


@pytest.mark.parametrize("case", cases(RANGES))
def test_range(folder, case):
    assert_range(folder, SETUP, case)


@pytest.mark.parametrize("saved", ["\ufeff" + TABLE, TABLE.replace("\n", "\r\n"), TABLE + "\n\n"])
def test_a_file_as_people_save_it(folder, saved):
    (folder / "table.csv").write_bytes(saved.encode())
    assert_agreement(folder, SETUP, "df[['id', 'weight']].values")


def test_without_its_file_a_table_has_the_columns_that_the_code_names(tmp_path):
    sizes, words = claimed(tmp_path, SETUP, "df[['a', 'b']].to_numpy(np.float32)")
    assert sizes == ("?", "2") and "float32" in words


def test_of_a_long_file_only_the_columns_are_claimed(tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n" + "1,2\n" * 600_000 + "0.5,9\n")
    sizes, words = claimed(tmp_path, SETUP, "df.values")
    assert sizes == ("?", "2") and "int64" not in words
    sizes, words = claimed(tmp_path, SETUP, "[df.loc[0, 'a'], df['b'][1]]")
    assert sizes == ("2",) and "int64" not in words


WRONG_WIDTH = f"{SETUP}\ntorch.nn.Linear(3, 1)(torch.tensor(df.iloc[:, 4:].values).float())\n"


def test_data_is_read_only_if_allowed_and_not_written_first(folder):
    assert len(checked(folder, WRONG_WIDTH).findings) == 1
    assert not checked(folder, WRONG_WIDTH, read_data=False).findings
    written = "import pandas\npandas.DataFrame(np.ones((2, 7))).to_csv('table.csv')\n"
    assert not checked(folder, written + WRONG_WIDTH).findings
