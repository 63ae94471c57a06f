#include "iceberg/types/schema.h"

#include "base/text.h"
#include "iceberg/types/value.h"

/* A struct takes three levels of JSON. PyIceberg's parser stops at 200, and Java's at 1,000. */
static const int MAX_TYPE_DEPTH[] = {[FROM_REQUEST] = 50, [FROM_FILE] = 330};

/* A path repeats the names above it. Bounding what that adds, on average, keeps one long name over
 * many fields from taking memory out of all proportion. */
#define PREFIX_BYTES_PER_FIELD 1024

/* Where a type stands. */
typedef struct {
    Origin origin;
    int depth;
} Nesting;

static bool parse_nested(Arena *arena, const json_t *json, Nesting nesting, Type *type, Error *err);

static bool parse_named(Arena *arena, const char *name, Origin origin, Type *type, Error *err)
{
    TRY(type_from_name(arena, name, type, err));

    /* Iceberg Java loads a table that has one, and PyIceberg does not. */
    if (origin == FROM_REQUEST && type->kind == TYPE_DECIMAL && type->precision == 0)
        return error_invalid(err, "a decimal needs a precision of at least 1");
    return true;
}

static bool parse_type(Arena *arena, const json_t *owner, const char *key, Nesting nesting,
                       Type *type, Error *err)
{
    const json_t *json = field_get(owner, key);

    if (!json)
        return error_invalid(err, "\"%s\" is missing", key);
    if (json_is_string(json))
        return parse_named(arena, json_string_value(json), nesting.origin, type, err);
    if (!json_is_object(json))
        return error_invalid(err, "\"%s\" must be a string or an object", key);
    if (nesting.depth == MAX_TYPE_DEPTH[nesting.origin])
        return error_invalid(err, "types are nested more than %d deep", nesting.depth);
    return parse_nested(arena, json, (Nesting){nesting.origin, nesting.depth + 1}, type, err);
}

static bool parse_default(Arena *arena, const json_t *json, const char *key, Origin origin,
                          const Type *type, const char **text, Error *err)
{
    const json_t *value = field_get(json, key);

    if (value && !value_normalize(arena, type, value, origin, text, err))
        return error_wrap(err, "\"%s\"", key);
    return true;
}

static bool parse_struct_field(Arena *arena, const json_t *json, Nesting nesting, Field *field,
                               Error *err)
{
    TRY(field_int32(json, "id", REQUIRED, &field->id, err));
    TRY(field_string(json, "name", REQUIRED, &field->name, err));
    TRY(parse_type(arena, json, "type", nesting, &field->type, err));
    TRY(field_bool(json, "required", REQUIRED, &field->required, err));
    TRY(field_string(json, "doc", OPTIONAL, &field->doc, err));
    TRY(parse_default(arena, json, "initial-default", nesting.origin, &field->type,
                      &field->initial_default, err));
    TRY(parse_default(arena, json, "write-default", nesting.origin, &field->type,
                      &field->write_default, err));
    return members_unknown(
        arena, json,
        NAMES("id", "name", "type", "required", "doc", "initial-default", "write-default"),
        &field->unknown, err);
}

static Type nested_type(Arena *arena, TypeKind kind, const char *name, size_t field_count)
{
    return (Type){kind, name, .fields = ARENA_ARRAY(arena, Field, field_count),
                  .field_count = field_count};
}

static bool parse_struct(Arena *arena, const json_t *json, Nesting nesting, Type *type, Error *err)
{
    json_t *fields;

    TRY(field_array(json, "fields", REQUIRED, JSON_OBJECT, &fields, err));
    *type = nested_type(arena, TYPE_STRUCT, "struct", json_array_size(fields));
    for (size_t i = 0; i < type->field_count; i++) {
        if (!parse_struct_field(arena, json_array_get(fields, i), nesting, &type->fields[i], err))
            return error_wrap(err, "\"fields\"[%zu]", i);
    }
    return members_unknown(arena, json,
                           NAMES("type", "fields", "schema-id", "identifier-field-ids"),
                           &type->unknown, err);
}

static bool parse_list(Arena *arena, const json_t *json, Nesting nesting, Type *type, Error *err)
{
    *type = nested_type(arena, TYPE_LIST, "list", 1);

    Field *element = &type->fields[0];
    element->name = "element";
    TRY(field_int32(json, "element-id", REQUIRED, &element->id, err));
    TRY(parse_type(arena, json, "element", nesting, &element->type, err));
    TRY(field_bool(json, "element-required", REQUIRED, &element->required, err));
    return members_unknown(arena, json, NAMES("type", "element-id", "element", "element-required"),
                           &type->unknown, err);
}

static bool parse_map(Arena *arena, const json_t *json, Nesting nesting, Type *type, Error *err)
{
    *type = nested_type(arena, TYPE_MAP, "map", 2);

    Field *key = &type->fields[0], *value = &type->fields[1];
    key->name = "key";
    key->required = true;
    value->name = "value";
    TRY(field_int32(json, "key-id", REQUIRED, &key->id, err));
    TRY(parse_type(arena, json, "key", nesting, &key->type, err));
    TRY(field_int32(json, "value-id", REQUIRED, &value->id, err));
    TRY(parse_type(arena, json, "value", nesting, &value->type, err));
    TRY(field_bool(json, "value-required", REQUIRED, &value->required, err));
    return members_unknown(arena, json,
                           NAMES("type", "key-id", "key", "value-id", "value", "value-required"),
                           &type->unknown, err);
}

static bool parse_nested(Arena *arena, const json_t *json, Nesting nesting, Type *type, Error *err)
{
    const char *name;

    TRY(field_string(json, "type", REQUIRED, &name, err));
    if (text_equal(name, "struct"))
        return parse_struct(arena, json, nesting, type, err);
    if (text_equal(name, "list"))
        return parse_list(arena, json, nesting, type, err);
    if (text_equal(name, "map"))
        return parse_map(arena, json, nesting, type, err);
    return error_invalid(err, "\"type\" must be \"struct\", \"list\" or \"map\", not \"%s\"", name);
}

typedef struct {
    Arena *arena;
    Schema *schema;
    size_t prefix_bytes;
} Indexer;

static const char *join_path(Arena *arena, const char *prefix, const char *name)
{
    return prefix ? arena_printf(arena, "%s.%s", prefix, name) : name;
}

static bool index_field(Indexer *indexer, Field *field, const char *short_path, Error *err)
{
    Schema *schema = indexer->schema;
    int64_t position = (int64_t)schema->fields.count;
    const Field *same_id = schema_find_id(schema, field->id);

    LIST_PUSH(indexer->arena, &schema->fields, field);
    indexer->prefix_bytes += strlen(field->path) - strlen(field->name);
    if (indexer->prefix_bytes > schema->fields.count * PREFIX_BYTES_PER_FIELD)
        return error_invalid(err, "the names of nested columns are too long");
    if (same_id)
        return error_invalid(err, "columns \"%s\" and \"%s\" both have the id %d", same_id->path,
                             field->path, field->id);
    if (!hash_map_put(indexer->arena, &schema->by_path, slice_of_text(field->path), position))
        return error_invalid(err, "more than one column is named \"%s\"", field->path);
    if (field->required && field->type.kind == TYPE_UNKNOWN)
        return error_invalid(err, "column \"%s\" has the type unknown, so it cannot be required",
                             field->path);

    hash_map_put_id(indexer->arena, &schema->by_id, field->id, position);
    if (!text_equal(short_path, field->path))
        hash_map_put(indexer->arena, &schema->by_short_path, slice_of_text(short_path), position);
    if (field->id > schema->highest_field_id)
        schema->highest_field_id = field->id;
    return true;
}

static bool index_children(Indexer *indexer, const Field *parent, const char *short_prefix,
                           Error *err)
{
    const Type *type = &parent->type;

    for (size_t i = 0; i < type->field_count; i++) {
        Field *field = &type->fields[i];
        const char *short_path = join_path(indexer->arena, short_prefix, field->name);
        bool is_element_or_value = type->kind != TYPE_STRUCT && i == type->field_count - 1;
        bool is_skipped = is_element_or_value && field->type.kind == TYPE_STRUCT;

        field->path = join_path(indexer->arena, parent->path, field->name);
        field->in_collection = parent->in_collection || type->kind != TYPE_STRUCT;
        field->under_optional = parent->under_optional || !parent->required;
        TRY(index_field(indexer, field, short_path, err));
        TRY(index_children(indexer, field, is_skipped ? short_prefix : short_path, err));
    }
    return true;
}

/* Why the field cannot identify a row, or NULL. */
static const char *identifier_problem(const Field *field)
{
    if (!type_is_primitive(&field->type))
        return "is not of a primitive type";
    if (field->type.kind == TYPE_FLOAT || field->type.kind == TYPE_DOUBLE)
        return "is a float or a double";
    if (!field->required)
        return "is optional";
    if (field->in_collection)
        return "is inside a list or a map";
    return field->under_optional ? "is inside an optional struct" : NULL;
}

static bool parse_identifiers(Arena *arena, const json_t *json, Schema *schema, Error *err)
{
    json_t *ids = NULL;

    TRY(field_array(json, "identifier-field-ids", OPTIONAL, JSON_INTEGER, &ids, err));
    for (size_t i = 0; i < json_array_size(ids); i++) {
        json_int_t id = json_integer_value(json_array_get(ids, i));
        const Field *field = id == (int32_t)id ? schema_find_id(schema, (int32_t)id) : NULL;

        if (!field)
            return error_invalid(err, "\"identifier-field-ids\": no column has the id %lld", id);

        const char *problem = identifier_problem(field);
        if (problem)
            return error_invalid(err, "\"identifier-field-ids\": column \"%s\" %s", field->path,
                                 problem);
        LIST_PUSH(arena, &schema->identifier_ids, field->id);
    }
    schema_sort_identifiers(schema);
    return true;
}

bool schema_parse(Arena *arena, const json_t *json, Origin origin, Schema **schema, Error *err)
{
    Schema *parsed = ARENA_NEW(arena, Schema);
    Indexer indexer = {.arena = arena, .schema = parsed};

    TRY(parse_nested(arena, json, (Nesting){origin, .depth = 1}, &parsed->root, err));
    if (parsed->root.kind != TYPE_STRUCT)
        return error_invalid(err, "\"type\" must be \"struct\", not \"%s\"", parsed->root.name);
    TRY(field_int32(json, "schema-id", OPTIONAL, &parsed->id, err));
    TRY(index_children(&indexer, &(Field){.required = true, .type = parsed->root}, NULL, err));
    TRY(parse_identifiers(arena, json, parsed, err));
    *schema = parsed;
    return true;
}

bool schema_load(Arena *arena, const json_t *json, EntryList *draft, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    Schema *schema;

    TRY(schema_parse(&scratch, json, FROM_FILE, &schema, err));

    SchemaEntry item = schema_entry(arena, schema, schema->id);
    item.is_too_deep = !member_fits_depth(json, JSON_MAX_DEPTH - 3);
    return entries_add_unique(draft, &item.entry, err);
}
