"""gensim's fastest mode, with predict-vectors' default settings. Prints its BLAS kernel."""

import sys

from gensim.models import Word2Vec
from threadpoolctl import threadpool_info, threadpool_limits

from semframe.parallel import thread_count

corpus, model, output = sys.argv[1:]
is_skipgram = model == "skipgram"
with threadpool_limits(1):
    trained = Word2Vec(
        corpus_file=corpus,
        sg=int(is_skipgram),
        alpha=0.025 if is_skipgram else 0.05,
        vector_size=300,
        window=3,
        negative=5,
        epochs=5,
        min_count=5,
        sample=1e-3,
        workers=thread_count(None),
    )
trained.wv.save_word2vec_format(output, binary=True)
print("OpenBLAS for", *{library.get("architecture") for library in threadpool_info()})
