#include "manifest/rows.h"

#include "base/text.h"

/* This bounds a row's numbers and text together. Object stores allow a key about a kilobyte. */
#define MAX_ROW_LEN (1 * MIB)

/* Room for the bounds of many thousands of columns. */
#define MAX_ENCODED_LEN (8 * MIB)

/* What decoding and visiting a row cost, in the budget's units. */
#define ROW_COST 256

/* A field of the file. A struct that holds columns is replaced by its fields, since its bytes are
 * just theirs, one after another. If it is in a union, a step before them takes the branch. */
typedef struct {
    const WireType *type;
    const Column *column; /* NULL if it is not chosen */
    ColumnMap *map;       /* if the column is one */
} Step;

typedef struct {
    Arena *arena;
    CountedArena *lists;
    const Column *columns;
    size_t column_count;
    LIST(Step) steps;
    LIST(const Column *) chosen; /* those that the file has, in its order */
    Buf *texts; /* its spare room holds the current row's strings, each with a NUL */
} Reader;

static bool bad_field(const Column *column, const char *problem, Error *err)
{
    return error_invalid(err, "field %d (\"%s\") %s", column->id, column->name, problem);
}

static bool is_chosen(const Reader *reader, const Column *column)
{
    for (size_t i = 0; i < reader->chosen.count; i++) {
        if (reader->chosen.items[i] == column)
            return true;
    }
    return false;
}

/* As in Iceberg Java, a field that repeats an earlier one is stepped over. */
static const Column *choose_column(Reader *reader, int64_t parent_id, const WirePart *field)
{
    for (size_t i = 0; i < reader->column_count; i++) {
        const Column *column = &reader->columns[i];

        if (column->parent_id == parent_id && wire_field_is(field, column->id, column->name) &&
            !is_chosen(reader, column)) {
            LIST_PUSH(reader->arena, &reader->chosen, column);
            return column;
        }
    }
    return NULL;
}

/* The type itself, or the first record in its union; or NULL. */
static const WireType *record_of(const WireType *type)
{
    for (size_t i = 0; type->kind == WIRE_UNION && i < type->parts.count; i++)
        if (type->parts.items[i].type->kind == WIRE_RECORD)
            return type->parts.items[i].type;
    return type->kind == WIRE_RECORD ? type : NULL;
}

static ColumnMap *new_map(const Reader *reader, const Column *column)
{
    if (!column || (column->type != COLUMN_COUNTS && column->type != COLUMN_BOUNDS))
        return NULL;

    ColumnMap *map = ARENA_NEW(reader->arena, ColumnMap);
    *map = (ColumnMap){reader->lists, .holds_bounds = column->type == COLUMN_BOUNDS};
    return map;
}

static bool add_steps(Reader *reader, const WireType *record, int64_t parent_id, Error *err)
{
    for (size_t i = 0; i < record->parts.count; i++) {
        const WirePart *field = &record->parts.items[i];
        const Column *column = choose_column(reader, parent_id, field);
        bool is_struct = column && column->type == COLUMN_STRUCT;
        const WireType *inner = is_struct ? record_of(field->type) : NULL;

        if (is_struct && !inner)
            return bad_field(column, "has the wrong type", err);
        if (field->type != inner)
            LIST_PUSH(reader->arena, &reader->steps,
                      (Step){field->type, column, new_map(reader, column)});
        if (inner)
            TRY(add_steps(reader, inner, column->id, err));
    }
    return true;
}

static bool plan_steps(Reader *reader, const WireType *record, Error *err)
{
    if (record->kind != WIRE_RECORD)
        return error_invalid(err, "the Avro schema is not a record");
    TRY(add_steps(reader, record, COLUMN_TOP, err));
    for (size_t i = 0; i < reader->column_count; i++) {
        const Column *column = &reader->columns[i];

        if (column->presence == REQUIRED && !is_chosen(reader, column))
            return bad_field(column, "is missing from the schema", err);
    }
    return true;
}

static bool enter_struct(const Step *step, Cursor *records, Error *err)
{
    const WireType *branch = step->type;

    TRY(wire_type_choose(&branch, records, err));
    return branch == record_of(step->type) || bad_field(step->column, "is null", err);
}

static bool read_map(const Step *step, Cursor *records, Budget *budget, Cell *cell, Error *err)
{
    size_t before = records->len;

    TRY(column_map_read(step->map, step->type, records, budget, err));
    *cell = (Cell){.present = true, .map = step->map};
    return before - records->len <= MAX_ENCODED_LEN || bad_field(step->column, "is too long", err);
}

/* Steps over one record and notes where each chosen field lies. Gives the total length of the
 * numbers and the text among them. */
static bool locate_cells(const Reader *reader, Cursor *records, Budget *budget, Cell *row,
                         size_t *scalar_len, Error *err)
{
    for (size_t i = 0; i < reader->steps.count; i++) {
        const Column *column = reader->steps.items[i].column;
        Encoded value = {reader->steps.items[i].type, *records};

        if (column && column->type == COLUMN_STRUCT) {
            TRY(enter_struct(&reader->steps.items[i], records, err));
            continue;
        }
        if (reader->steps.items[i].map) {
            TRY(read_map(&reader->steps.items[i], records, budget, &row[column - reader->columns],
                         err));
            continue;
        }
        TRY(wire_type_skip(value.type, records, budget, err));
        if (!column)
            continue;
        value.bytes.len -= records->len;
        if (column->type != COLUMN_ENCODED)
            *scalar_len += value.bytes.len;
        if (value.bytes.len > MAX_ENCODED_LEN || *scalar_len > MAX_ROW_LEN)
            return bad_field(column, "is too long", err);
        TRY(wire_type_choose(&value.type, &value.bytes, err));
        row[column - reader->columns] =
            (Cell){.present = value.type->kind != WIRE_NULL, .encoded = value};
    }
    return true;
}

/* Copies the text to `room`, and moves that past the copy. */
static bool decode_text(const Column *column, Cell *cell, char **room, Error *err)
{
    Cursor text;

    if (cell->encoded.type->kind != WIRE_STRING)
        return bad_field(column, "has the wrong type", err);
    TRY(cursor_bytes(&cell->encoded.bytes, &text, err));
    if (!text_is_utf8(text.data, text.len))
        return bad_field(column, "is not UTF-8 text", err);
    cell->present = text.len > 0 || column->presence == REQUIRED;
    if (!cell->present)
        return true;
    cell->text = memcpy(*room, text.data, text.len);
    (*room)[text.len] = '\0';
    *room += text.len + 1;
    return true;
}

static bool decode_number(const Column *column, Cell *cell, Error *err)
{
    if (cell->encoded.type->kind != WIRE_NUMBER)
        return bad_field(column, "has the wrong type", err);
    TRY(cursor_long(&cell->encoded.bytes, &cell->number, err));
    cell->present = column->type != COLUMN_SIZE || cell->number >= 0;
    if (column->type == COLUMN_ID && cell->number < 0)
        return bad_field(column, "is negative", err);
    if (column->type == COLUMN_ID && cell->number > INT32_MAX)
        return bad_field(column, "is too large", err);
    return true;
}

static bool read_row(Reader *reader, Cursor *records, Budget *budget, Cell *row, Error *err)
{
    size_t scalar_len = 0;

    TRY(budget_spend(budget, ROW_COST, err));
    TRY(locate_cells(reader, records, budget, row, &scalar_len, err));

    /* An encoded string begins with its length, which leaves a byte for the NUL. */
    char *room = buf_reserve(reader->texts, scalar_len);
    for (size_t i = 0; i < reader->chosen.count; i++) {
        const Column *column = reader->chosen.items[i];
        Cell *cell = &row[column - reader->columns];

        if (!cell->present && column->presence == REQUIRED)
            return bad_field(column, "is null", err);
        if (cell->present && column->type != COLUMN_ENCODED && !cell->map)
            TRY(column->type == COLUMN_TEXT ? decode_text(column, cell, &room, err)
                                            : decode_number(column, cell, err));
    }
    return true;
}

bool rows_read(Container *container, const Column *columns, size_t column_count,
               CountedArena *lists, RowVisitor *visit, void *context, Error *err)
{
    CLEANUP(arena_done) Arena arena = {0};
    CLEANUP(buf_done) Buf texts = {0};
    Reader reader = {&arena, lists, .texts = &texts, .columns = columns,
                     .column_count = column_count};
    Cell *row = ARENA_ARRAY(&arena, Cell, column_count + 1);

    TRY(plan_steps(&reader, container->type, err));

    for (size_t number = 1; container->blocks.len > 0; number++) {
        ContainerBlock block;

        if (!container_next_block(container, &block, err))
            return error_wrap(err, "block %zu", number);
        for (size_t i = 0; i < block.record_count; i++) {
            Encoded *whole = &row[column_count].encoded;

            *whole = (Encoded){container->type, block.records};
            if (!read_row(&reader, &block.records, &container->budget, row, err))
                return error_wrap(err, "record %zu of block %zu", i + 1, number);
            whole->bytes.len -= block.records.len;
            TRY(visit(context, row, err));
        }
        if (block.records.len > 0)
            return error_invalid(err, "block %zu: bytes are left after its last record", number);
    }
    return true;
}
