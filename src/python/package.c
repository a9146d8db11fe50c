/* Package and Need. */
#include "python/records.h"

static char *need_fields[] = {"name", "component",   "needed_by", "optional",
                              "path", "loader_path", NULL};
static const RecordShape need_shape = {"Need", need_fields, 0, 0};

static char *package_fields[] = {"name",  "version", "root", "cuda_major",
                                 "needs", "cubins",  "ptx",  NULL};
static const RecordShape package_shape = {"Package", package_fields, 1U << 4, 0};

PyObject *need_object(const ModuleState *state, const void *item) {
    const PackageNeed *need = item;
    return record_of(state, TYPE_NEED, &need_shape,
                     Py_BuildValue("(NNNNNN)", text_object(need->name),
                                   text_object(need->library->component->name),
                                   text_object(need->needed_by), PyBool_FromLong(need->optional),
                                   text_object(need->path), text_object(need->loader_path)));
}

/* Takes `list`, which may be NULL for an error. */
static PyObject *as_tuple(PyObject *list) {
    PyObject *tuple = list ? PySequence_Tuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

static PyObject *architectures(List targets, bool is_ptx) {
    PyObject *numbers = targets.count ? PyList_New(0) : new_none();
    for (int last = 0, next = 0; targets.count && numbers; last = next) {
        FOR_EACH (const Target, target, targets)
            if (target->is_ptx == is_ptx && target->number > last &&
                (next == last || target->number < next))
                next = target->number;
        if (next == last)
            return as_tuple(numbers);
        list_take(&numbers, PyLong_FromLong(next));
    }
    return numbers;
}

PyObject *package_object(const ModuleState *state, const void *item) {
    const PackageFacts *package = item;
    PyObject *needs = as_tuple(list_object(state, package->needs, need_object));
    PyObject *values =
        needs
            ? Py_BuildValue("(NNNNNNN)", text_object(package->name), text_object(package->version),
                            text_object(package->root), major_object(package->major), needs,
                            architectures(package->targets, false),
                            architectures(package->targets, true))
            : NULL;
    return record_of(state, TYPE_PACKAGE, &package_shape, values);
}

static PyObject *construct_need(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *name, *component, *needed_by, *optional, *path, *loader_path;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "UUUO!OO:Need", need_fields, &name, &component,
                                     &needed_by, &PyBool_Type, &optional, &path, &loader_path))
        return NULL;
    return record_new(type, &need_shape,
                      PyTuple_Pack(6, name, component, needed_by, optional, path, loader_path));
}

static PyObject *construct_package(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *name, *version, *root, *major, *needs, *cubins, *ptx;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "UOUOOOO:Package", package_fields, &name,
                                     &version, &root, &major, &needs, &cubins, &ptx))
        return NULL;
    return record_new(type, &package_shape,
                      Py_BuildValue("(OOOONOO)", name, version, root, major,
                                    PySequence_Tuple(needs), cubins, ptx));
}

static PyGetSetDef need_getters[] = {
    RECORD_FIELD(0, "name", "The SONAME, or the DLL's name."),
    RECORD_FIELD(1, "component", "The name of the component that has it."),
    RECORD_FIELD(2, "needed_by", "The file that links to it, or opens it."),
    RECORD_FIELD(3, "optional", "Whether the package works without it."),
    RECORD_FIELD(4, "path", "The file that it should get, or None."),
    RECORD_FIELD(5, "loader_path", "The file that it would get if nothing stepped in, or None."),
    {0}};

static PyGetSetDef package_getters[] = {
    RECORD_FIELD(0, "name", "The distribution's name, normalised as on PyPI."),
    RECORD_FIELD(1, "version", "Its version, as a string."),
    RECORD_FIELD(2, "root", "The folder that it is installed in, such as site-packages."),
    RECORD_FIELD(3, "cuda_major", "The major that it was built for, or None."),
    RECORD_FIELD(4, "needs", "A Need for each CUDA library that it reaches."),
    RECORD_FIELD(5, "cubins",
                 "The architectures that it has machine code for; None with no GPU code."),
    RECORD_FIELD(6, "ptx", "The architectures that it has PTX for; None with no GPU code."),
    {0}};

static PyType_Slot need_slots[] = {
    {Py_tp_doc, "Need(name, component, needed_by, optional, path, loader_path)\n--\n\nA CUDA "
                "library that a package or a file needs."},
    {Py_tp_new, construct_need},
    {Py_tp_getset, need_getters},
    {Py_tp_iter, record_iter},
    RECORD_SLOTS,
    {0, NULL}};

static PyType_Slot package_slots[] = {
    {Py_tp_doc, "Package(name, version, root, cuda_major, needs, cubins, ptx)\n--\n\nAn installed "
                "distribution that uses CUDA."},
    {Py_tp_new, construct_package},
    {Py_tp_getset, package_getters},
    {Py_tp_iter, record_iter},
    RECORD_SLOTS,
    {0, NULL}};

PyType_Spec need_spec = {.name = "cuda_pathfinder.Need",
                         .basicsize = sizeof(RecordObject),
                         .flags = RECORD_FLAGS,
                         .slots = need_slots};
PyType_Spec package_spec = {.name = "cuda_pathfinder.Package",
                            .basicsize = sizeof(RecordObject),
                            .flags = RECORD_FLAGS,
                            .slots = package_slots};
