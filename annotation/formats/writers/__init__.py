"""Tables to files. Each writer yields a file's bytes piece by piece, and `output` puts them somewhere.

Writers of qrels take `query_id`, `doc_id` and `relevance`, with each query's rows together. Those whose tool
knows a query by its text also take `query`.
"""
