/* The extension module. _twins.pyi describes what it offers. */
#include "binding.h"

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_twins", .m_size = -1};

PyMODINIT_FUNC PyInit__twins(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (add_sudoku9(module) < 0 || add_cover(module) < 0)) Py_CLEAR(module);
    return module;
}
