/* What the two halves of the CPython binding share. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

/* Each adds its functions and types to the module; -1 on error. */
int add_sudoku9(PyObject *module);
int add_cover(PyObject *module);
