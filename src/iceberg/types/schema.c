#include "iceberg/types/schema.h"

#include <stdlib.h>

const Field *schema_find_id(const Schema *schema, int32_t id)
{
    int64_t position;

    return hash_map_get_id(&schema->by_id, id, &position) ? schema->fields.items[position] : NULL;
}

const Field *schema_find_path(const Schema *schema, const char *path)
{
    int64_t position;

    if (hash_map_get(&schema->by_path, slice_of_text(path), &position) ||
        hash_map_get(&schema->by_short_path, slice_of_text(path), &position))
        return schema->fields.items[position];
    return NULL;
}

bool schema_check_format(const Schema *schema, int32_t format_version, Error *err)
{
    for (size_t i = 0; i < schema->fields.count; i++) {
        const Field *field = schema->fields.items[i];
        int32_t needed = type_min_format_version(&field->type);

        if (format_version < needed)
            return error_invalid(err, "column \"%s\": %s is not supported until v%d", field->path,
                                 field->type.name, needed);
        if (format_version < 3 && field->initial_default)
            return error_invalid(err,
                                 "column \"%s\": a non-null initial default is not supported "
                                 "until v3",
                                 field->path);
    }
    return true;
}

void schema_sort_identifiers(Schema *schema)
{
    int32_t *ids = schema->identifier_ids.items;
    size_t kept = 1;

    if (schema->identifier_ids.count == 0)
        return;
    qsort(ids, schema->identifier_ids.count, sizeof *ids, field_id_compare);
    for (size_t i = 1; i < schema->identifier_ids.count; i++) {
        if (ids[i] != ids[kept - 1])
            ids[kept++] = ids[i];
    }
    schema->identifier_ids.count = kept;
}

/* All of a type's own fields come before anything inside them. Clients predict these ids. */
static void renumber(Arena *arena, Type *type, int32_t *last_id, HashMap *new_ids)
{
    for (size_t i = 0; i < type->field_count; i++) {
        hash_map_put_id(arena, new_ids, type->fields[i].id, ++*last_id);
        type->fields[i].id = *last_id;
    }
    for (size_t i = 0; i < type->field_count; i++)
        renumber(arena, &type->fields[i].type, last_id, new_ids);
}

HashMap schema_renumber(Arena *arena, Schema *schema)
{
    HashMap new_ids = {0};

    schema->highest_field_id = 0;
    renumber(arena, &schema->root, &schema->highest_field_id, &new_ids);

    for (size_t i = 0; i < schema->identifier_ids.count; i++) {
        int32_t *id = &schema->identifier_ids.items[i];

        *id = schema_find_id(schema, *id)->id; /* `by_id` still goes by the old ids */
    }
    schema_sort_identifiers(schema);

    schema->by_id = (HashMap){0};
    for (size_t i = 0; i < schema->fields.count; i++)
        hash_map_put_id(arena, &schema->by_id, schema->fields.items[i]->id, (int64_t)i);
    return new_ids;
}

static void print_type(Buf *buf, const Type *type);

static void print_raw_member(Buf *buf, const char *key, const char *json)
{
    if (json) {
        buf_add_json_key(buf, key);
        buf_add(buf, json);
    }
}

static void print_struct_field(Buf *buf, const Field *field)
{
    buf_add_json_comma(buf);
    buf_add_char(buf, '{');
    buf_add_json_int_member(buf, "id", field->id);
    buf_add_json_text_member(buf, "name", field->name);
    buf_add_json_bool_member(buf, "required", field->required);
    buf_add_json_key(buf, "type");
    print_type(buf, &field->type);
    buf_add_json_text_member(buf, "doc", field->doc);
    print_raw_member(buf, "initial-default", field->initial_default);
    print_raw_member(buf, "write-default", field->write_default);
    buf_add(buf, field->unknown);
    buf_add_char(buf, '}');
}

static void print_collection_field(Buf *buf, const Field *field, bool is_key)
{
    buf_printf(buf, ",\"%s-id\":%d,\"%s\":", field->name, field->id, field->name);
    print_type(buf, &field->type);
    if (!is_key)
        buf_printf(buf, ",\"%s-required\":%s", field->name, field->required ? "true" : "false");
}

static void print_nested_members(Buf *buf, const Type *type)
{
    buf_add_json_text_member(buf, "type", type->name);
    if (type->kind == TYPE_STRUCT) {
        buf_add(buf, ",\"fields\":[");
        for (size_t i = 0; i < type->field_count; i++)
            print_struct_field(buf, &type->fields[i]);
        buf_add_char(buf, ']');
    } else {
        for (size_t i = 0; i < type->field_count; i++)
            print_collection_field(buf, &type->fields[i], type->kind == TYPE_MAP && i == 0);
    }
    buf_add(buf, type->unknown);
}

static void print_type(Buf *buf, const Type *type)
{
    if (type_is_nested(type)) {
        buf_add_char(buf, '{');
        print_nested_members(buf, type);
        buf_add_char(buf, '}');
    } else {
        buf_add_json_string(buf, type->name);
    }
}

SchemaEntry schema_entry(Arena *arena, const Schema *schema, int32_t id)
{
    Buf buf = {0};

    buf_add_char(&buf, '{');
    buf_add_json_int_member(&buf, "schema-id", id);
    if (schema->identifier_ids.count > 0) {
        buf_add(&buf, ",\"identifier-field-ids\":[");
        for (size_t i = 0; i < schema->identifier_ids.count; i++) {
            buf_add_json_comma(&buf);
            buf_add_int(&buf, schema->identifier_ids.items[i]);
        }
        buf_add_char(&buf, ']');
    }
    print_nested_members(&buf, &schema->root);
    buf_add_char(&buf, '}');
    return (SchemaEntry){{.id = id, .json = entry_text(arena, &buf)},
                         .column_count = schema->fields.count};
}

const SchemaEntry *schemas_find_too_deep(const EntryList *schemas)
{
    for (size_t i = 0; i < schemas->count; i++) {
        const SchemaEntry *schema = entries_at(schemas, i);

        if (schema->is_too_deep && !schema->entry.removed)
            return schema;
    }
    return NULL;
}
