#include "python/records.h"

static char *fields[] = {"source", "path", "outcome", "reason", NULL};
static const RecordShape shape = {"Step", fields, 0, 0};

PyObject *step_object(const ModuleState *state, const void *item) {
    const ShownStep *step = item;
    return record_of(state, TYPE_STEP, &shape,
                     Py_BuildValue("(sNsN)", step->source, text_object(step->path), step->outcome,
                                   text_object(step->reason)));
}

static PyObject *construct(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *source, *path, *outcome, *reason;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "UOUU:Step", fields, &source, &path, &outcome,
                                     &reason))
        return NULL;
    return record_new(type, &shape, PyTuple_Pack(4, source, path, outcome, reason));
}

static PyGetSetDef getters[] = {
    RECORD_FIELD(0, "source", "The source that led there, such as 'wheel'."),
    RECORD_FIELD(1, "path", "The file; or a folder that had none; or None."),
    RECORD_FIELD(2, "outcome", "'taken', 'passed-over' or 'absent'."),
    RECORD_FIELD(3, "reason", "Why, in words. For 'absent', what the place is."),
    {0}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Step(source, path, outcome, reason)\n--\n\nOne step of a search."},
    {Py_tp_new, construct},
    {Py_tp_getset, getters},
    {Py_tp_iter, record_iter},
    RECORD_SLOTS,
    {0, NULL}};

PyType_Spec step_spec = {.name = "cuda_pathfinder.Step",
                         .basicsize = sizeof(RecordObject),
                         .flags = RECORD_FLAGS,
                         .slots = slots};
