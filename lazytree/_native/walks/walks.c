/* Depth-first search, breadth-first search and A* over a user's Python functions.
 *
 * The Python in _core/ and strategies/ is the definition. Each part here is the twin of one part
 * there: it calls the user's functions in the same order, burns the same fuel and reports the same
 * events. This is standard C11, in one translation unit so that the compiler can inline across it.
 */
#include "astar.h"
#include "breadth_first.h"
#include "depth_first.h"
#include "driver.h"

static PyMethodDef functions[] = {{"connect", connect_to_core, METH_O, NULL}, {NULL}};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_walks", NULL, -1, functions};

PyMODINIT_FUNC PyInit__walks(void) {
    PyTypeObject *types[] = {&CountersType,   &LengthType,       &WalkType, &DepthFirstType,
                             &BreadthFirstType, &AStarType, &DriverType};
    PyObject *module = make_constants() ? PyModule_Create(&definition) : NULL;
    for (size_t i = 0; module && i < sizeof types / sizeof *types; i++)
        if (PyModule_AddType(module, types[i]) < 0) Py_CLEAR(module);
    return module;
}
