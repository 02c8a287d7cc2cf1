// Recognizes the files of a stored result after their checkout has moved, or when their paths are
// spelled differently.
#ifndef SC_PIPELINE_RELOCATION_H
#define SC_PIPELINE_RELOCATION_H

// Returns the absolute path of the file `spec`, with its links resolved if it exists, or a copy of
// `spec` if it names a built-in model.
char *relocation_normalize_path(const char *spec);

// Returns the normalized path that each of `specs` had when `stored_paths` were written. Both are
// NULL-terminated, and `stored_paths` are normalized. The paths are the current ones, unless no
// file of `specs` is stored and one move of a directory that holds every stored file explains the
// most of them. Free the result with g_strfreev.
char **relocation_find_former_paths(char **specs, char **stored_paths);

#endif
