"""The workflow's study: the questions of Perez, Kiela and Cho (2021), on public corpora."""
