#include "python/records.h"

static char *fields[] = {"paths", "source", "root", "version", "release", "cuda_major", NULL};
static const RecordShape shape = {"Location", fields, 1, 0};

PyObject *paths_object(const Found *found) {
    PyObject *paths = found->source ? strings_object(found->paths) : NULL;
    PyObject *fixed = paths ? PyList_AsTuple(paths) : NULL;
    Py_XDECREF(paths);
    return found->source ? fixed : new_none();
}

PyObject *location_object(const ModuleState *state, const void *item) {
    const Found *found = item;
    if (!found->source)
        return new_none();
    return record_of(state, TYPE_LOCATION, &shape,
                     Py_BuildValue("(NsNNNN)", paths_object(found), found->source,
                                   text_object(found->root), version_object(found->version),
                                   version_object(found->release), major_object(found->major)));
}

static PyObject *construct(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *paths, *source, *root, *version, *release, *major;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "OOOOOO:Location", fields, &paths, &source,
                                     &root, &version, &release, &major))
        return NULL;
    return record_new(
        type, &shape,
        Py_BuildValue("(NOOOOO)", PySequence_Tuple(paths), source, root, version, release, major));
}

static PyGetSetDef getters[] = {
    RECORD_FIELD(0, "paths", "A new list of the files, the main one first; for headers, folders."),
    RECORD_FIELD(1, "source", "The source that yielded it, such as 'wheel'."),
    RECORD_FIELD(2, "root", "The folder that its layout starts from."),
    RECORD_FIELD(3, "version", "The component's own version, or None."),
    RECORD_FIELD(4, "release", "The toolkit's (major, minor) that it shipped with, or None."),
    RECORD_FIELD(5, "cuda_major", "The CUDA major that it is for, or None."),
    {0}};

static PyType_Slot slots[] = {{Py_tp_doc,
                               "Location(paths, source, root, version, release, cuda_major)\n--\n\n"
                               "One copy of one kind of a component's files."},
                              {Py_tp_new, construct},
                              {Py_tp_getset, getters},
                              {Py_tp_iter, record_iter},
                              RECORD_SLOTS,
                              {0, NULL}};

PyType_Spec location_spec = {.name = "cuda_pathfinder.Location",
                             .basicsize = sizeof(RecordObject),
                             .flags = RECORD_FLAGS,
                             .slots = slots};
