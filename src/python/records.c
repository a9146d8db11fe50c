#include "python/records.h"

PyObject *record_new(PyTypeObject *type, const RecordShape *shape, PyObject *values) {
    RecordObject *record = values ? (RecordObject *)PyType_GenericAlloc(type, 0) : NULL;
    if (!record) {
        Py_XDECREF(values);
        return NULL;
    }
    record->shape = shape;
    record->values = values;
    return (PyObject *)record;
}

PyObject *record_of(const ModuleState *state, StateObject type, const RecordShape *shape,
                    PyObject *values) {
    PyObject *made = values ? class_of(state, type) : NULL;
    if (!made)
        Py_CLEAR(values);
    return record_new((PyTypeObject *)made, shape, values);
}

static PyObject *field_at(PyObject *self, size_t index) {
    const RecordObject *record = (RecordObject *)self;
    PyObject *value = PyTuple_GetItem(record->values, (Py_ssize_t)index);
    return value && record->shape->lists & 1U << index ? PySequence_List(value) : Py_XNewRef(value);
}

PyObject *record_field(PyObject *self, void *closure) {
    return field_at(self, (size_t)closure);
}

void record_dealloc(PyObject *self) {
    PyObject *type = (PyObject *)Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    Py_XDECREF(((RecordObject *)self)->values);
    PyObject_GC_Del(self);
    Py_DECREF(type);
}

int record_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((RecordObject *)self)->values);
    return 0;
}

PyObject *record_repr(PyObject *self) {
    const RecordShape *shape = ((RecordObject *)self)->shape;
    PyObject *text = PyUnicode_FromFormat("%s(", shape->name);
    for (size_t i = 0; text && shape->fields[i]; i++) {
        PyObject *value = field_at(self, i);
        PyObject *longer = value ? PyUnicode_FromFormat("%U%s=%R%s", text, shape->fields[i], value,
                                                        shape->fields[i + 1] ? ", " : ")")
                                 : NULL;
        Py_XDECREF(value);
        Py_DECREF(text);
        text = longer;
    }
    return text;
}

static size_t core_count(PyObject *self) {
    const RecordObject *record = (RecordObject *)self;
    return record->shape->core_count ? record->shape->core_count
                                     : (size_t)PyTuple_Size(record->values);
}

static PyObject *core_values(PyObject *self) {
    return PyTuple_GetSlice(((RecordObject *)self)->values, 0, (Py_ssize_t)core_count(self));
}

PyObject *record_compare(PyObject *self, PyObject *other, int operation) {
    if (Py_TYPE(self) != Py_TYPE(other) || (operation != Py_EQ && operation != Py_NE))
        return Py_NewRef(Py_NotImplemented);
    PyObject *first = core_values(self);
    PyObject *second = first ? core_values(other) : NULL;
    PyObject *result = second ? PyObject_RichCompare(first, second, operation) : NULL;
    Py_XDECREF(first);
    Py_XDECREF(second);
    return result;
}

Py_hash_t record_hash(PyObject *self) {
    PyObject *values = core_values(self);
    Py_hash_t hash = values ? PyObject_Hash(values) : -1;
    Py_XDECREF(values);
    return hash;
}

PyObject *record_iter(PyObject *self) {
    PyObject *fields = PyList_New(0);
    for (size_t i = 0; fields && i < core_count(self); i++)
        list_take(&fields, field_at(self, i));
    PyObject *iterator = fields ? PyObject_GetIter(fields) : NULL;
    Py_XDECREF(fields);
    return iterator;
}

/* By keyword, so that a pickle still opens when a later release adds a field. */
static PyObject *record_reduce(PyObject *self, PyObject *unused) {
    (void)unused;
    const RecordObject *record = (RecordObject *)self;
    PyObject *keywords = PyDict_New();
    for (Py_ssize_t i = 0; keywords && record->shape->fields[i]; i++)
        if (PyDict_SetItemString(keywords, record->shape->fields[i],
                                 PyTuple_GetItem(record->values, i)) < 0)
            Py_CLEAR(keywords);
    if (!keywords)
        return NULL;
    return Py_BuildValue("(N(O()N))", imported("copyreg", "__newobj_ex__"), Py_TYPE(self),
                         keywords);
}

PyMethodDef record_methods[] = {{"__reduce__", record_reduce, METH_NOARGS, NULL}, {0}};
