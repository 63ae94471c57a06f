openapi: 3.1.0
info:
  title: Growler's own API
  version: "1"
  description: >-
    The routes that Growler serves beside Iceberg's REST catalog protocol. The operations that it
    serves of that protocol are listed in iceberg-operations.txt.


    Under /management, `warehouses/{warehouse}/` may be left out of a path, which then goes to the
    warehouse `default`. A query parameter that is not listed here, or is repeated, is refused.
    With the header `Prefer: ids=strings`, integers from 2^53 up are sent as strings.
servers:
  - url: http://127.0.0.1:8181

paths:
  /health/live:
    get:
      operationId: checkLive
      summary: Whether the process answers
      description: Needs neither a worker nor the database.
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        default: { $ref: "#/components/responses/Error" }

  /health/ready:
    get:
      operationId: checkReady
      summary: Whether the server can reach its database
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /metrics:
    get:
      operationId: getMetrics
      summary: This process's metrics, for Prometheus
      description: Needs no token, and neither a worker nor the database.
      responses:
        "200":
          description: Prometheus's text format, version 0.0.4.
          content:
            text/plain:
              schema: { type: string }
        "404":
          $ref: "#/components/responses/Error"
          description: The server has `--metrics-listen`, and this is not that port.
        default: { $ref: "#/components/responses/Error" }

  /management/v1/openapi.yaml:
    get:
      operationId: getDescription
      summary: This document
      description: Needs no token.
      responses:
        "200":
          description: As the server was built with it.
          content:
            application/yaml:
              schema: { type: string }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/roles:
    get:
      operationId: listRoles
      summary: List roles, in order of name
      parameters:
        - { name: name, in: query, description: Only this one., schema: { type: string } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [roles]
                properties:
                  roles:
                    type: array
                    items: { $ref: "#/components/schemas/Role" }
                  next-page-token: { type: string }
        "400":
          $ref: "#/components/responses/Error"
          description: The request is not valid, or access control is off.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createRole
      summary: Add a role
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              additionalProperties: false
              properties:
                name: { type: string }
                members: { type: array, items: { type: string } }
                managers: { type: array, items: { type: string } }
      responses:
        "404":
          $ref: "#/components/responses/Error"
          description: A member or a manager does not exist.
        "200":
          description: The role.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Role" }
        "400":
          $ref: "#/components/responses/Error"
          description: The request is not valid, or access control is off.
        "409":
          $ref: "#/components/responses/Error"
          description: The name is taken.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/roles/{role}:
    parameters:
      - { name: role, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadRole
      summary: Read a role and its members
      responses:
        "200":
          description: The role.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Role" }
        "400":
          $ref: "#/components/responses/Error"
          description: Access control is off.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such role.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteRole
      summary: Remove a role, and its grants
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: The role is gone.
        "400":
          $ref: "#/components/responses/Error"
          description: The role is `admin`, or access control is off.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such role.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/roles/{role}/members/{principal}:
    parameters:
      - { name: role, in: path, required: true, schema: { type: string } }
      - { name: principal, in: path, required: true, schema: { type: string } }
    put:
      operationId: addRoleMember
      summary: Put a principal in a role
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: The principal is a member.
        "400":
          $ref: "#/components/responses/Error"
          description: Access control is off.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such role or principal.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: removeRoleMember
      summary: Take a principal out of a role
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: The principal is no longer a member.
        "400":
          $ref: "#/components/responses/Error"
          description: Both are `admin`, or access control is off.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such role, principal or member.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/roles/{role}/managers/{principal}:
    parameters:
      - { name: role, in: path, required: true, schema: { type: string } }
      - { name: principal, in: path, required: true, schema: { type: string } }
    put:
      operationId: addRoleManager
      summary: Let a principal change a role's members
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: The principal is a manager.
        "400":
          $ref: "#/components/responses/Error"
          description: The role is `admin`, or access control is off.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such role or principal.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: removeRoleManager
      summary: Stop a principal from changing a role's members
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: The principal is no longer a manager.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such role, principal or manager.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/principals/{principal}/access:
    parameters:
      - { name: principal, in: path, required: true, schema: { type: string } }
    get:
      operationId: listPrincipalAccess
      summary: List what a principal can reach
      parameters:
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200": { $ref: "#/components/responses/Access" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/access:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: listWarehouseAccess
      summary: List who holds privileges on a whole warehouse
      parameters:
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200": { $ref: "#/components/responses/Access" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/access:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: listNamespaceAccess
      summary: List who holds privileges on a whole namespace
      parameters:
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200": { $ref: "#/components/responses/Access" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/access:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: listTableAccess
      summary: List who can reach a table
      parameters:
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200": { $ref: "#/components/responses/Access" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/views/{view}/access:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: view, in: path, required: true, schema: { type: string } }
    get:
      operationId: listViewAccess
      summary: List who can reach a view
      parameters:
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200": { $ref: "#/components/responses/Access" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/grants:
    get:
      operationId: listGrants
      summary: List grants, oldest first
      description: >-
        Naming an object gives the grants on exactly that object. Naming none is for admins. The
        levels of a namespace are joined by %1F.
      parameters:
        - { name: principal, in: query, schema: { type: string } }
        - { name: role, in: query, schema: { type: string } }
        - { name: privilege, in: query, schema: { type: string } }
        - { name: warehouse, in: query, schema: { type: string } }
        - { name: namespace, in: query, schema: { type: string } }
        - { name: table, in: query, schema: { type: string } }
        - { name: view, in: query, schema: { type: string } }
        - { name: function, in: query, schema: { type: string } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [grants]
                properties:
                  grants:
                    type: array
                    items: { $ref: "#/components/schemas/Grant" }
                  next-page-token: { type: string }
        "400":
          $ref: "#/components/responses/Error"
          description: The request is not valid, or access control is off.
        "403":
          $ref: "#/components/responses/Error"
          description: The caller does not manage the object.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such object, principal or role.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: grantPrivilege
      summary: Grant a privilege
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Grant" }
      responses:
        "204":
          description: The grant exists, whether or not it did before.
        "400":
          $ref: "#/components/responses/Error"
          description: The request is not valid, or access control is off.
        "403":
          $ref: "#/components/responses/Error"
          description: The caller does not manage the object.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such object, principal or role.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/grants/revoke:
    post:
      operationId: revokePrivilege
      summary: End a grant
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Grant" }
      responses:
        "204":
          description: The grant is gone.
        "400":
          $ref: "#/components/responses/Error"
          description: The request is not valid, or access control is off.
        "403":
          $ref: "#/components/responses/Error"
          description: The caller does not manage the object.
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such object, principal, role or grant.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/sign-in:
    get:
      operationId: listSignInIssuers
      summary: Whether callers must sign in, and the issuers at which people can
      description: Needs no token, and asks no issuer.
      responses:
        "200":
          description: Only the issuers that have a client id.
          content:
            application/json:
              schema:
                type: object
                required: [access-control, issuers]
                properties:
                  access-control: { type: boolean }
                  issuers:
                    type: array
                    items:
                      type: object
                      required: [name]
                      properties:
                        name: { type: string }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/sign-in/{issuer}:
    parameters:
      - { name: issuer, in: path, required: true, schema: { type: string } }
    get:
      operationId: beginSignIn
      summary: Where a browser asks for an authorization code
      description: Needs no token.
      responses:
        "200":
          description: From the issuer's settings and its discovery document.
          content:
            application/json:
              schema:
                type: object
                required: [authorization-endpoint, client-id, scope]
                properties:
                  authorization-endpoint: { type: string, description: It may have a query. }
                  client-id: { type: string }
                  scope: { type: string }
        "400":
          $ref: "#/components/responses/Error"
          description: Access control is off.
        "404":
          $ref: "#/components/responses/Error"
          description: No issuer of that name has a client id.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: finishSignIn
      summary: Redeem an authorization code, with PKCE, for a token that this server accepts
      description: Needs no token.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code, code-verifier, redirect-uri]
              additionalProperties: false
              properties:
                code: { type: string, minLength: 1 }
                code-verifier: { type: string, pattern: "^[A-Za-z0-9._~-]{43,128}$" }
                redirect-uri: { type: string, minLength: 1 }
      responses:
        "200":
          description: The issuer's access token or, if this server refuses that, its ID token.
          content:
            application/json:
              schema:
                type: object
                required: [access-token]
                properties:
                  access-token: { type: string }
        "400":
          $ref: "#/components/responses/Error"
          description: The issuer refused the code, or this server refuses both of its tokens.
        "404":
          $ref: "#/components/responses/Error"
          description: No issuer of that name has a client id.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/privileges:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: listWarehousePrivileges
      summary: List what the caller holds on a warehouse
      responses:
        "200": { $ref: "#/components/responses/Privileges" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/privileges:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: listNamespacePrivileges
      summary: List what the caller holds on a namespace
      responses:
        "200": { $ref: "#/components/responses/Privileges" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/privileges:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: listTablePrivileges
      summary: List what the caller holds on a table
      responses:
        "200": { $ref: "#/components/responses/Privileges" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/views/{view}/privileges:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: view, in: path, required: true, schema: { type: string } }
    get:
      operationId: listViewPrivileges
      summary: List what the caller holds on a view
      responses:
        "200": { $ref: "#/components/responses/Privileges" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/engines:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: listEngines
      summary: The settings with which each engine reaches the warehouse as the caller
      description: Takes any grant on the warehouse or inside it.
      parameters:
        - name: url
          in: query
          description: The server's address as engines reach it. The default comes from `Host`.
          schema: { type: string }
      responses:
        "200":
          description: The texts hold `$CLIENT_SECRET` in place of the caller's secret.
          content:
            application/json:
              schema:
                type: object
                required: [engines]
                properties:
                  engines:
                    type: array
                    items:
                      type: object
                      required: [engine, place, text, needs-own-keys]
                      properties:
                        engine: { type: string }
                        place: { type: string, description: Where the text goes. }
                        text: { type: string }
                        needs-own-keys:
                          description: The server offers no access to the store that it can use.
                          type: boolean
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/whoami:
    get:
      operationId: whoami
      summary: The caller's name, roles and grants
      responses:
        "200":
          description: The caller.
          content:
            application/json:
              schema:
                type: object
                required: [name, admin, roles, grants, more-grants, warehouses, managed-roles]
                properties:
                  name: { type: string }
                  admin: { type: boolean }
                  roles: { type: array, items: { type: string } }
                  grants:
                    description: The oldest 1,000 of those to the caller and to its roles.
                    type: array
                    items: { $ref: "#/components/schemas/Grant" }
                  more-grants: { type: boolean }
                  warehouses:
                    description: >-
                      In order, those on or inside which the caller or one of its roles has a
                      grant. For an admin, all.
                    type: array
                    items: { type: string }
                  managed-roles:
                    description: In order, those of which the caller has been made a manager.
                    type: array
                    items: { type: string }
        "400":
          $ref: "#/components/responses/Error"
          description: Access control is off.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: describeTable
      summary: Describe a table without listing its columns or snapshots
      responses:
        "200":
          description: The table in brief.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TableOutline" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/columns:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: listTableColumns
      summary: List the columns of one of a table's schemas, depth first
      parameters:
        - { name: schema-id, in: query, schema: { type: integer, minimum: 0 } }
        - { name: q, in: query, description: Part of the dotted name., schema: { type: string } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Columns" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/column-changes:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: listTableColumnChanges
      summary: List how the columns of two of a table's schemas differ
      parameters:
        - { name: from, in: query, required: true, schema: { type: integer, minimum: 0 } }
        - { name: to, in: query, required: true, schema: { type: integer, minimum: 0 } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ColumnChanges" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/views/{view}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: view, in: path, required: true, schema: { type: string } }
    get:
      operationId: describeView
      summary: Describe a view without listing its columns
      parameters:
        - { name: version-id, in: query, schema: { type: integer, minimum: 0 } }
      responses:
        "200":
          description: The view in brief.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ViewOutline" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/views/{view}/columns:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: view, in: path, required: true, schema: { type: string } }
    get:
      operationId: listViewColumns
      summary: List the columns of one of a view's schemas, depth first
      parameters:
        - { name: schema-id, in: query, schema: { type: integer, minimum: 0 } }
        - { name: q, in: query, description: Part of the dotted name., schema: { type: string } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Columns" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/views/{view}/column-changes:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: view, in: path, required: true, schema: { type: string } }
    get:
      operationId: listViewColumnChanges
      summary: List how the columns of two of a view's schemas differ
      parameters:
        - { name: from, in: query, required: true, schema: { type: integer, minimum: 0 } }
        - { name: to, in: query, required: true, schema: { type: integer, minimum: 0 } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ColumnChanges" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/growth:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadTableGrowth
      summary: Read a table's records, files and bytes over time
      parameters:
        - { name: points, in: query, schema: { type: integer, minimum: 2, default: 200 } }
      responses:
        "200":
          description: At most 1,000 snapshots of the main branch, oldest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TableGrowth" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/history:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadTableHistory
      summary: Read a table's snapshots and other changes, newest first, with who made them
      parameters:
        - { name: only, in: query, schema: { type: string, enum: [snapshots, changes] } }
        - { name: since, in: query, schema: { $ref: "#/components/schemas/Time" } }
        - { name: since-ms, in: query, schema: { type: integer, format: int64, minimum: 0 } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
      responses:
        "200":
          description: One page of each list.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TableHistory" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/health:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadTableHealth
      summary: Count a table's snapshots, files and conflicts, and get advice
      responses:
        "200":
          description: The report, even if some files could not be read.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TableHealth" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/rollback:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: rollBackTable
      summary: Move a branch back to an earlier snapshot
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              oneOf:
                - required: [snapshot-id]
                - required: [timestamp]
                - required: [timestamp-ms]
              properties:
                snapshot-id: { type: [integer, string], format: int64 }
                timestamp: { $ref: "#/components/schemas/Time" }
                timestamp-ms:
                  description: Go to the branch's latest snapshot that is older than this.
                  type: integer
                  format: int64
                branch: { type: string, default: main }
                dry-run: { type: boolean, default: false }
                expected-snapshot-id:
                  description: If the branch is at another snapshot, the answer is 409.
                  type: [integer, string]
                  format: int64
                force:
                  description: Allow a snapshot that is not an ancestor of the branch.
                  type: boolean
                  default: false
      responses:
        "200":
          description: Where the branch was, and where it is.
          content:
            application/json:
              schema:
                type: object
                required: [branch, previous-snapshot-id, current-snapshot-id]
                properties:
                  branch: { type: string }
                  previous-snapshot-id: { type: integer, format: int64 }
                  current-snapshot-id: { type: integer, format: int64 }
                  dry-run: { type: boolean }
                  undone-snapshots: { type: integer }
                  previous-records: { type: integer, format: int64 }
                  current-records: { type: integer, format: int64 }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "409": { $ref: "#/components/responses/Error" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/refs:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: listRefs
      summary: List a table's tags and branches
      responses:
        "200":
          description: All of them, by name.
          content:
            application/json:
              schema:
                type: object
                required: [refs]
                properties:
                  refs: { type: array, items: { $ref: "#/components/schemas/Ref" } }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createRef
      summary: Create a tag or a branch
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Ref" }
      responses:
        "200":
          description: The new ref.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Ref" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "409": { $ref: "#/components/responses/Error" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/refs/{ref}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
      - { name: ref, in: path, required: true, schema: { type: string } }
    delete:
      operationId: deleteRef
      summary: Delete a tag, or a branch other than main
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204": { description: The ref is gone. Its snapshots stay until they expire. }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/refs:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: listNamespaceRefs
      summary: List the tags and branches of the tables under a namespace
      responses:
        "200":
          description: All of them, by name, with how many tables have each.
          content:
            application/json:
              schema:
                type: object
                required: [table-count, refs]
                properties:
                  table-count: { type: integer }
                  refs:
                    type: array
                    items:
                      type: object
                      required: [name, type, table-count]
                      properties:
                        name: { type: string }
                        type: { enum: [branch, tag] }
                        table-count: { type: integer }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createNamespaceRef
      summary: Create a tag or a branch in all the tables under a namespace, at one moment
      description: It takes no `snapshot-id`.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Ref"
      responses:
        "200":
          description: What became of each table.
          content:
            application/json:
              schema:
                type: object
                required: [name, type, tables]
                properties:
                  name: { type: string }
                  type: { enum: [branch, tag] }
                  tables: { $ref: "#/components/schemas/RefOutcomes" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "409": { $ref: "#/components/responses/TablesInTheWay" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/refs/{ref}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: ref, in: path, required: true, schema: { type: string } }
    delete:
      operationId: deleteNamespaceRef
      summary: Delete a tag or a branch from all the tables under a namespace
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204": { description: No table has the ref any more. }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/publish:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    post:
      operationId: publishBranch
      summary: Fast-forward main to a branch in all the tables under a namespace, or in none
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [branch]
              additionalProperties: false
              properties:
                branch: { type: string }
                dry-run: { type: boolean, default: false }
      responses:
        "200":
          description: What became of each table, or would.
          content:
            application/json:
              schema:
                type: object
                required: [branch, dry-run, publishable, tables]
                properties:
                  branch: { type: string }
                  dry-run: { type: boolean }
                  publishable: { type: boolean, description: False only in a dry run. }
                  tables: { $ref: "#/components/schemas/RefOutcomes" }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "409": { $ref: "#/components/responses/TablesInTheWay" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/events:
    get:
      operationId: listEvents
      summary: Read the changes to the catalog
      description: >-
        Each caller gets the events of what it may read. Following `next-cursor` never skips or
        repeats an event.
      parameters:
        - name: cursor
          in: query
          description: The last answer's `next-cursor`, or `now`. Without it, the page is the first.
          schema: { type: string }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
        - name: order
          in: query
          schema: { type: string, enum: [oldest-first, newest-first], default: oldest-first }
        - { name: warehouse, in: query, schema: { type: string } }
        - name: namespace
          in: query
          description: This one and all under it. Levels are joined by `%1F`, or by dots.
          schema: { type: string }
        - { name: name, in: query, schema: { type: string } }
        - { name: principal, in: query, schema: { type: string } }
        - name: operation
          in: query
          description: One or more, with commas between them.
          schema: { type: string }
        - { name: branch, in: query, description: Only events that moved it., schema: { type: string } }
        - { name: wait, in: query, schema: { $ref: "#/components/schemas/Duration" } }
        - name: wait-ms
          in: query
          description: If there is no event yet, answer once there is one, or else after this long.
          schema: { type: integer, minimum: 0, maximum: 600000, default: 0 }
        - { name: since, in: query, schema: { $ref: "#/components/schemas/Time" } }
        - { name: since-ms, in: query, schema: { type: integer, format: int64, minimum: 0 } }
      responses:
        "200":
          description: One page, which may be empty.
          content:
            application/json:
              schema:
                type: object
                required: [events, next-cursor, has-more]
                properties:
                  events:
                    type: array
                    items: { $ref: "#/components/schemas/Event" }
                  next-cursor: { type: string }
                  has-more: { type: boolean }
        "400":
          $ref: "#/components/responses/Error"
          description: >-
            A parameter is not valid. The type is `CursorExpiredException` if events after the
            cursor have been deleted.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/reads:
    get:
      operationId: listReads
      summary: List who has read what, newest first
      description: For admins. With `--audit-reads`, each principal, table and hour has one record.
      parameters:
        - { name: warehouse, in: query, schema: { type: string } }
        - name: namespace
          in: query
          description: This one and all under it. Levels are joined by `%1F`, or by dots.
          schema: { type: string }
        - name: name
          in: query
          description: With its `namespace`, this also finds a table's reads under earlier names.
          schema: { type: string }
        - { name: principal, in: query, schema: { type: string } }
        - { name: since, in: query, schema: { $ref: "#/components/schemas/Time" } }
        - { name: since-ms, in: query, schema: { type: integer, format: int64, minimum: 0 } }
        - { name: until, in: query, schema: { $ref: "#/components/schemas/Time" } }
        - { name: until-ms, in: query, schema: { type: integer, format: int64, minimum: 0 } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [recording, reads]
                properties:
                  recording: { type: boolean, description: Whether this replica audits reads. }
                  reads:
                    type: array
                    items: { $ref: "#/components/schemas/Read" }
                  next-page-token: { type: string }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/schedules:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: listSchedules
      summary: List the tasks that are set on whatever the caller may read
      parameters:
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 1000 } }
      responses:
        "200":
          description: One page, of at most 1,000.
          content:
            application/json:
              schema:
                type: object
                required: [schedules]
                properties:
                  schedules:
                    type: array
                    items:
                      description: The task's settings are members too.
                      type: object
                      required: [task, enabled, set-on]
                      additionalProperties: true
                      properties:
                        task: { type: string }
                        enabled: { type: boolean }
                        set-on: { type: string, enum: [table, namespace, warehouse] }
                        namespace: { type: array, items: { type: string } }
                        name: { type: string }
                        due-ms: { type: integer, format: int64 }
                        started-ms: { type: integer, format: int64 }
                        finished-ms: { type: integer, format: int64 }
                  next-page-token: { type: string }
        "400": { $ref: "#/components/responses/Error" }
        "404": { $ref: "#/components/responses/Error" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/schedule:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: loadWarehouseSchedule
      summary: Show what is scheduled for a warehouse
      responses:
        "200": { $ref: "#/components/responses/Schedule" }
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: setWarehouseSchedule
      summary: Replace a warehouse's own schedule
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
        - $ref: "#/components/parameters/dry-run-page-token"
        - $ref: "#/components/parameters/dry-run-page-size"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Schedule" }
      responses:
        "200": { $ref: "#/components/responses/ScheduleOutcome" }
        "204":
          description: It is set.
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteWarehouseSchedule
      summary: Remove a warehouse's own schedule
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: It has none.
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/schedule:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: loadNamespaceSchedule
      summary: Show what is scheduled for a namespace
      responses:
        "200": { $ref: "#/components/responses/Schedule" }
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: setNamespaceSchedule
      summary: Replace a namespace's own schedule
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
        - $ref: "#/components/parameters/dry-run-page-token"
        - $ref: "#/components/parameters/dry-run-page-size"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Schedule" }
      responses:
        "200": { $ref: "#/components/responses/ScheduleOutcome" }
        "204":
          description: It is set.
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteNamespaceSchedule
      summary: Remove a namespace's own schedule
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: It has none.
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/schedule:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadTableSchedule
      summary: Show what is scheduled for a table
      responses:
        "200": { $ref: "#/components/responses/Schedule" }
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: setTableSchedule
      summary: Replace a table's own schedule
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
        - $ref: "#/components/parameters/dry-run-page-token"
        - $ref: "#/components/parameters/dry-run-page-size"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Schedule" }
      responses:
        "200": { $ref: "#/components/responses/ScheduleOutcome" }
        "204":
          description: It is set.
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteTableSchedule
      summary: Remove a table's own schedule
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: It has none.
        "404":
          $ref: "#/components/responses/Error"
          description: It does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/jobs:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: listJobs
      summary: List the jobs of the tables that the caller may read
      description: Newest first. Here a `result` lacks its lists.
      parameters:
        - { name: kind, in: query, schema: { type: string } }
        - { name: state, in: query, schema: { $ref: "#/components/schemas/JobState" } }
        - name: namespace
          in: query
          description: Written as in a path. Includes the namespaces inside it.
          schema: { type: string }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
      responses:
        "200": { $ref: "#/components/responses/Jobs" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/expire-snapshots:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: expireSnapshots
      summary: Remove old snapshots and refs, and start a job that deletes their files
      description: A branch's own retention settings outrank the request's.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                older-than: { $ref: "#/components/schemas/Time" }
                older-than-ms:
                  type: integer
                  description: A time. Replaces the property `history.expire.max-snapshot-age-ms`.
                retain-last:
                  type: integer
                  minimum: 1
                  description: Replaces the property `history.expire.min-snapshots-to-keep`.
                dry-run: { type: boolean, default: false }
                allow-truncated:
                  type: boolean
                  default: false
                  description: The job takes a manifest or list that seems cut short for whole.
      responses:
        "200":
          description: What has been removed from the table, or in a dry run would be.
          content:
            application/json:
              schema:
                type: object
                required: [dry-run, expired-snapshot-ids, removed-refs, kept-for-writers]
                properties:
                  dry-run: { type: boolean }
                  expired-snapshot-ids: { type: array, items: { type: integer, format: int64 } }
                  removed-refs: { type: array, items: { type: string } }
                  kept-for-writers:
                    type: integer
                    description: Snapshots that stay only for a Flink or Kafka Connect writer.
                  job-id:
                    type: integer
                    description: Absent in a dry run, and if no snapshot expired.
        "400":
          $ref: "#/components/responses/Error"
          description: The request or a retention property is not valid, or `gc.enabled` is false.
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse or the table does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/jobs:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: listTableJobs
      summary: List a table's jobs
      description: Newest first. Here a `result` lacks its lists.
      parameters:
        - { name: kind, in: query, schema: { type: string } }
        - { name: state, in: query, schema: { $ref: "#/components/schemas/JobState" } }
        - name: namespace
          in: query
          description: Written as in a path. Includes the namespaces inside it.
          schema: { type: string }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
      responses:
        "200": { $ref: "#/components/responses/Jobs" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/jobs/{job}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - { name: job, in: path, required: true, schema: { type: integer, format: int64 } }
    get:
      operationId: loadJob
      summary: Show a job
      parameters:
        - { name: wait, in: query, schema: { $ref: "#/components/schemas/Duration" } }
        - name: wait-ms
          in: query
          description: Answer once the job has finished, or else after this long.
          schema: { type: integer, minimum: 0, maximum: 600000, default: 0 }
      responses:
        "200": { $ref: "#/components/responses/Job" }
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse has no such job.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/jobs/{job}/cancel:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - { name: job, in: path, required: true, schema: { type: integer, format: int64 } }
    post:
      operationId: cancelJob
      summary: Cancel a job
      description: A job that is `running` stays so until its server has stopped it.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "200": { $ref: "#/components/responses/Job" }
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse has no such job.
        "409":
          $ref: "#/components/responses/Error"
          description: The job is done or has failed.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/principals:
    get:
      operationId: listPrincipals
      summary: List principals, in order of name
      description: With no parameter, the answer holds all of them.
      parameters:
        - { name: name, in: query, description: Only this one., schema: { type: string } }
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [principals]
                properties:
                  principals:
                    type: array
                    items: { $ref: "#/components/schemas/Principal" }
                  next-page-token: { type: string }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createPrincipal
      summary: Add a principal
      description: >-
        A name that holds `:` belongs to an OIDC issuer, and gets no secret. If the answer is lost,
        rotate the secret.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              additionalProperties: false
              properties:
                name:
                  type: string
                  description: >-
                    1 to 256 bytes with no control character. `anonymous`, `growler`, `.` and `..`
                    are reserved.
                trusted: { type: boolean, default: false, description: It may act for its users. }
      responses:
        "200": { $ref: "#/components/responses/Credential" }
        "400":
          $ref: "#/components/responses/Error"
          description: The name is not valid, or access control is off.
        "409":
          $ref: "#/components/responses/Error"
          description: The name is taken.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/principals/{principal}:
    parameters:
      - { name: principal, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadPrincipal
      summary: Read a principal and its roles
      responses:
        "200":
          description: The principal.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Principal" }
        "404":
          $ref: "#/components/responses/Error"
          description: The principal does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    patch:
      operationId: updatePrincipal
      summary: Disable or enable a principal, or let it act for its users
      description: A disabled principal is refused on every replica within five seconds.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                enabled: { type: boolean }
                trusted: { type: boolean }
      responses:
        "200":
          description: The principal.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Principal" }
        "400":
          $ref: "#/components/responses/Error"
          description: The request is not valid, or would disable `admin`.
        "404":
          $ref: "#/components/responses/Error"
          description: The principal does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deletePrincipal
      summary: Delete a principal, with its grants
      description: Its tokens stop working on every replica within five seconds.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204": { description: It is gone. }
        "400":
          $ref: "#/components/responses/Error"
          description: The principal is `admin`.
        "404":
          $ref: "#/components/responses/Error"
          description: The principal does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/principals/{principal}/transfer:
    parameters:
      - { name: principal, in: path, required: true, schema: { type: string } }
    post:
      operationId: transferPrincipal
      summary: Transfer or revoke all that a principal holds
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                to:
                  description: Who takes over. A plain name must not be both a principal's and a role's.
                  oneOf: [{ type: string }, { $ref: "#/components/schemas/Grantee" }]
                revoke: { type: boolean, description: Must be true if there is no `to`. }
                dry-run: { type: boolean, default: false }
      responses:
        "200":
          description: What the principal held.
          content:
            application/json:
              schema:
                type: object
                required:
                  [dry-run, grants, dropped-tables, dropped-namespaces, roles, managed-roles, declared]
                properties:
                  dry-run: { type: boolean }
                  to: { $ref: "#/components/schemas/Grantee" }
                  grants: { type: integer }
                  dropped-tables: { type: integer }
                  dropped-namespaces: { type: integer }
                  roles: { $ref: "#/components/schemas/RolesLeft" }
                  managed-roles: { $ref: "#/components/schemas/RolesLeft" }
                  declared:
                    description: How many of its grants and roles the access file would give back.
                    type: integer
        "400":
          $ref: "#/components/responses/Error"
          description: The request is not valid, or the principal is `admin`.
        "404":
          $ref: "#/components/responses/Error"
          description: The principal, or whoever is to take over, does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/principals/{principal}/rotate:
    parameters:
      - { name: principal, in: path, required: true, schema: { type: string } }
    post:
      operationId: rotateSecret
      summary: Replace a principal's secret, as an admin or as that principal
      description: Its tokens stop working on every replica within five seconds.
      responses:
        "200": { $ref: "#/components/responses/Credential" }
        "400":
          $ref: "#/components/responses/Error"
          description: The principal is `admin`, or belongs to an OIDC issuer.
        "404":
          $ref: "#/components/responses/Error"
          description: The principal does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/signing-keys/rotate:
    post:
      operationId: rotateSigningKey
      summary: Sign tokens with a new key
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                revoke:
                  type: boolean
                  default: false
                  description: End all earlier tokens now, the caller's too.
      responses:
        "204": { description: The new key is in use. }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses:
    get:
      operationId: listWarehouses
      summary: List warehouses, in order of name
      description: With neither parameter, the answer holds all of them.
      parameters:
        - { name: pageToken, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1 } }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [warehouses]
                properties:
                  warehouses:
                    type: array
                    items: { $ref: "#/components/schemas/Warehouse" }
                  next-page-token: { type: string }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createWarehouse
      summary: Add a warehouse
      description: First writes, reads and deletes a file at the location.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WarehouseChange"
              required: [name, location]
      responses:
        "200": { $ref: "#/components/responses/Warehouse" }
        "400":
          $ref: "#/components/responses/Error"
          description: >-
            The request is not valid, the storage does not work, the location overlaps another
            warehouse's, or the server has no key to encrypt the secret with.
        "409":
          $ref: "#/components/responses/Error"
          description: The name is taken.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: loadWarehouse
      summary: Read a warehouse's settings
      responses:
        "200": { $ref: "#/components/responses/Warehouse" }
        "404": { $ref: "#/components/responses/NoSuchWarehouse" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    patch:
      operationId: updateWarehouse
      summary: Change a warehouse's storage settings
      description: >-
        A JSON merge patch, in which null removes a setting. The result is tried on the storage
        before it is kept. A change of endpoint needs the secret key again, and one of
        nameservices the keytab.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WarehouseChange" }
      responses:
        "200": { $ref: "#/components/responses/Warehouse" }
        "400":
          $ref: "#/components/responses/Error"
          description: >-
            The request is not valid, changes the name or the location, or is about `default`; or
            the storage does not work with these settings.
        "404": { $ref: "#/components/responses/NoSuchWarehouse" }
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteWarehouse
      summary: Remove an empty warehouse
      description: No file is deleted.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: The warehouse is gone.
        "404": { $ref: "#/components/responses/NoSuchWarehouse" }
        "409":
          $ref: "#/components/responses/Error"
          description: It has namespaces or unfinished jobs (`WarehouseNotEmptyException`).
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /v1/aws/s3/sign:
    post:
      operationId: signS3Request
      summary: Sign a request to S3, for clients that predate signRequest
      description: >-
        Takes and gives what Iceberg's signRequest does. The table is the one in whose locations
        the object lies.
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [method, uri, region, headers] }
      responses:
        "200":
          description: The address to use, and the headers to send.
          content:
            application/json:
              schema: { type: object, required: [uri, headers] }
        "400":
          $ref: "#/components/responses/Error"
          description: The request is malformed.
        "403":
          $ref: "#/components/responses/Error"
          description: It is not an operation on the objects of one table.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/tables:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: searchTables
      summary: Find the tables and views that the caller may read, across namespaces
      parameters:
        - name: q
          in: query
          description: Words that all begin words of its names, comments or properties, in any case.
          schema: { type: string }
        - name: column
          in: query
          description: The name or the dotted path of a column at any depth, in any case.
          schema: { type: string }
        - name: advice
          in: query
          description: Codes of health's advice with commas between them, of which it has one; or `any`.
          schema: { type: string }
        - name: sort
          in: query
          description: The greatest or the latest comes first.
          schema:
            type: string
            enum: [created, size, files, snapshots, last-commit]
            default: created
        - name: namespace
          in: query
          description: This namespace and those inside it. Levels are joined by `%1F`, or by dots.
          schema: { type: string }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
        - { name: pageToken, in: query, schema: { type: string } }
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [complete, tables]
                properties:
                  complete: { $ref: "#/components/schemas/InventoryIsComplete" }
                  tables:
                    type: array
                    items: { $ref: "#/components/schemas/FoundTable" }
                  next-page-token: { type: string }
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such warehouse or namespace.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/totals:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: loadTotals
      summary: Add up the tables and views that the caller may read, in a warehouse or a namespace
      parameters:
        - name: namespace
          in: query
          description: This namespace and those inside it. Levels are joined by `%1F`, or by dots.
          schema: { type: string }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1, default: 100 } }
        - { name: pageToken, in: query, schema: { type: string } }
      responses:
        "200":
          description: The totals, and a page of those of the namespaces directly below.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Totals"
                  - type: object
                    required: [complete, namespaces]
                    properties:
                      complete: { $ref: "#/components/schemas/InventoryIsComplete" }
                      namespaces:
                        type: array
                        items:
                          allOf:
                            - $ref: "#/components/schemas/Totals"
                            - type: object
                              required: [namespace]
                              properties:
                                namespace: { type: array, items: { type: string } }
                      next-page-token: { type: string }
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such warehouse or namespace.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/dropped-tables:
    parameters:
      - $ref: "#/components/parameters/warehouse"
    get:
      operationId: listDroppedTables
      summary: List the dropped tables that the caller may bring back, the last dropped first
      parameters:
        - name: namespace
          in: query
          description: Only those of this namespace. The levels are joined by U+001F (`%1F`).
          schema: { type: string }
        - { name: name, in: query, schema: { type: string } }
        - { name: pageSize, in: query, schema: { type: integer, minimum: 1 } }
        - { name: pageToken, in: query, schema: { type: string } }
      responses:
        "200":
          description: All of them, or a page if one was asked for.
          content:
            application/json:
              schema:
                type: object
                required: [dropped-tables]
                properties:
                  dropped-tables:
                    type: array
                    items: { $ref: "#/components/schemas/DroppedTable" }
                  next-page-token: { type: string }
        "404": { $ref: "#/components/responses/NoSuchWarehouse" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/restore:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: restoreTable
      summary: Put a table back as it was at a time
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RestoreRequest" }
      responses:
        "200":
          description: What was done to each table, or would be.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RestoreReport" }
        "409":
          $ref: "#/components/responses/Error"
          description: There is an obstacle, or the catalog has just changed. Nothing was done.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/restore:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    post:
      operationId: restoreNamespace
      summary: Put all the tables under a namespace back as they were at a time, or none
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RestoreRequest" }
      responses:
        "200":
          description: What was done to each table, or would be.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RestoreReport" }
        "409":
          $ref: "#/components/responses/Error"
          description: There is an obstacle, or the catalog has just changed. Nothing was done.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/undrop:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: undropTable
      summary: Bring a dropped table back, and call off its delayed purge
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                id:
                  description: From the list. By default, the last table dropped under this name.
                  type: integer
                  minimum: 1
                to:
                  description: Its new name. What is left out stays as it was.
                  type: object
                  additionalProperties: false
                  properties:
                    namespace: { type: array, items: { type: string } }
                    name: { type: string }
      responses:
        "200":
          description: The table, as loadTable will give it.
          content:
            application/json:
              schema:
                type: object
                required: [metadata-location, metadata]
                properties:
                  metadata-location: { type: string }
                  metadata: { type: object }
        "404":
          $ref: "#/components/responses/Error"
          description: There is no such dropped table, or the namespace to put it in does not exist.
        "409":
          $ref: "#/components/responses/Error"
          description: Its name or location is taken, a file is gone, or a purge is under way.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/protection:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadTableProtection
      summary: Tell whether a table is protected
      responses:
        "200":
          description: Its protection.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Protection" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: protectTable
      summary: Protect a table against being dropped
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: It is protected.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: unprotectTable
      summary: Remove a table's own protection
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: It has no protection of its own.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    delete:
      operationId: dropNamespaceRecursively
      summary: Drop a namespace with all that it holds
      description: One transaction, which deletes no file. A restore undoes it.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
        - { name: recursive, in: query, required: true, schema: { type: boolean, enum: [true] } }
        - { name: dry-run, in: query, schema: { type: boolean, default: true } }
        - name: allow-unrestorable
          in: query
          description: Also drops what a restore cannot bring back, such as views and functions.
          schema: { type: boolean, default: false }
      responses:
        "200":
          description: What was dropped, or would be.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RecursiveDrop" }
        "403":
          $ref: "#/components/responses/Error"
          description: The caller lacks `manage`, or something is protected.
        "409":
          $ref: "#/components/responses/Error"
          description: Something could not be restored.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/rename:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    post:
      operationId: renameNamespace
      summary: Rename or move a namespace, with all that it holds
      description: No file moves. The caller needs `manage`, and `create` on the new parent.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to]
              additionalProperties: false
              properties:
                to:
                  description: All the levels of the new name.
                  type: array
                  items: { type: string }
                allow-declared:
                  description: Renames it even if the access file has grants in it.
                  type: boolean
                  default: false
      responses:
        "204":
          description: It has the new name.
        "403":
          $ref: "#/components/responses/Error"
          description: The caller lacks a privilege, or it would leave a protected namespace.
        "409":
          $ref: "#/components/responses/Error"
          description: The name is taken, or the access file has grants in it.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/protection:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    get:
      operationId: loadNamespaceProtection
      summary: Tell whether a namespace is protected
      responses:
        "200":
          description: Its protection.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Protection" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    put:
      operationId: protectNamespace
      summary: Protect a namespace, and all that is in it, against being dropped
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: It is protected.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: unprotectNamespace
      summary: Remove a namespace's own protection
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: It has no protection of its own.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/functions:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
    post:
      operationId: registerFunction
      summary: Add a function to a namespace
      description: Iceberg's protocol lists and loads functions, but has no way to add one.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/FunctionRegistration" }
      responses:
        "200":
          description: The function, as loadFunction will give it.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Function" }
        "400":
          $ref: "#/components/responses/Error"
          description: The request or the function's metadata is not valid.
        "403":
          $ref: "#/components/responses/Error"
          description: A location is outside the warehouse and every allowed location.
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse, the namespace or the metadata file does not exist.
        "409":
          $ref: "#/components/responses/Error"
          description: The name is taken, and `overwrite` is not set.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/compact:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: compactTable
      summary: Start a job that has Spark merge a table's small files and apply its deletes
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                dry-run: { type: boolean, default: false }
                strategy:
                  enum: [binpack, sort, zorder]
                  description: By default `sort` if the table has a sort order, and else `binpack`.
                zorder-by: { type: array, maxItems: 16, items: { type: string } }
                target-file-size-bytes:
                  type: integer
                  format: int64
                  minimum: 1048576
                  description: By default the table's `write.target-file-size-bytes`.
                rewrite-all:
                  type: boolean
                  default: false
                  description: Rewrites files of a good size too.
                max-partitions: { type: integer, minimum: 1, maximum: 1000, default: 1000 }
                max-bytes: { type: integer, format: int64, minimum: 1, default: 107374182400 }
      responses:
        "200":
          description: The job has been recorded.
          content:
            application/json:
              schema:
                type: object
                required: [job-id]
                properties:
                  job-id: { type: integer, format: int64 }
        "400":
          $ref: "#/components/responses/Error"
          description: A field is wrong, Spark cannot do this to the table, or there is no Spark.
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse or the table does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/rewrite-manifests:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: rewriteManifests
      summary: Start a job that merges small manifests, and drops deletes that apply to nothing
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                dry-run: { type: boolean, default: false }
                target-size-bytes:
                  type: integer
                  minimum: 1024
                  maximum: 67108864
                  description: Overrides the table's `commit.manifest.target-size-bytes`.
      responses:
        "200":
          description: The job has been recorded.
          content:
            application/json:
              schema:
                type: object
                required: [job-id]
                properties:
                  job-id: { type: integer, format: int64 }
        "400":
          $ref: "#/components/responses/Error"
          description: A field is wrong, or the table is encrypted.
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse or the table does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/remove-orphans:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: removeOrphans
      summary: Start a job that finds, and may delete, the old files that a table does not reach
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                dry-run: { type: boolean, default: true }
                older-than: { $ref: "#/components/schemas/Time" }
                older-than-ms:
                  type: integer
                  format: int64
                  description: Milliseconds since 1970. The default is three days ago.
                allow-recent:
                  type: boolean
                  default: false
                  description: Lets `older-than-ms` be less than 24 hours ago.
                allow-truncated:
                  type: boolean
                  default: false
                  description: The job takes a manifest or list that seems cut short for whole.
      responses:
        "200":
          description: The job has been recorded.
          content:
            application/json:
              schema:
                type: object
                required: [job-id]
                properties:
                  job-id: { type: integer, format: int64 }
        "400":
          $ref: "#/components/responses/Error"
          description: A field is wrong, `gc.enabled` is not true, or the table is encrypted.
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse or the table does not exist.
        "409":
          $ref: "#/components/responses/Error"
          description: The table's locations overlap those of something else.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/tables/{table}/remove-old-metadata:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - { name: table, in: path, required: true, schema: { type: string } }
    post:
      operationId: removeOldMetadata
      summary: Start a job that deletes the old files that have left a table's metadata log
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                dry-run: { type: boolean, default: false }
                older-than: { $ref: "#/components/schemas/Time" }
                older-than-ms:
                  type: integer
                  format: int64
                  description: >-
                    Files that were replaced before this time are deleted. By default, files are
                    kept for as long as the table keeps snapshots.
      responses:
        "200":
          description: The job has been recorded.
          content:
            application/json:
              schema:
                type: object
                required: [job-id]
                properties:
                  job-id: { type: integer, format: int64 }
        "400":
          $ref: "#/components/responses/Error"
          description: A field is wrong, `gc.enabled` is not true, or the table is encrypted.
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse or the table does not exist.
        "409":
          $ref: "#/components/responses/Error"
          description: The table's locations overlap those of something else.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/warehouses/{warehouse}/namespaces/{namespace}/functions/{function}:
    parameters:
      - $ref: "#/components/parameters/warehouse"
      - $ref: "#/components/parameters/namespace"
      - name: function
        in: path
        required: true
        schema: { type: string }
    delete:
      operationId: dropFunction
      summary: Remove a function, with all its definitions
      description: Its metadata file stays in storage.
      parameters:
        - $ref: "#/components/parameters/idempotency-key"
      responses:
        "204":
          description: The function is gone.
        "404":
          $ref: "#/components/responses/Error"
          description: The warehouse or the function does not exist.
        "422": { $ref: "#/components/responses/KeyReused" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/webhooks:
    get:
      operationId: listWebhooks
      summary: List webhooks, in order of name
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema:
                type: object
                required: [webhooks]
                properties:
                  webhooks:
                    type: array
                    items: { $ref: "#/components/schemas/Webhook" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: createWebhook
      summary: Add a webhook
      description: Deliveries are CloudEvents, signed as Standard Webhooks specifies.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WebhookSettings"
              required: [name, url]
      responses:
        "200":
          description: The webhook, with its secret, which is not shown again.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Webhook"
                required: [secret]
        "409":
          $ref: "#/components/responses/Error"
          description: The name is taken.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/webhooks/{webhook}:
    parameters:
      - { name: webhook, in: path, required: true, schema: { type: string } }
    get:
      operationId: loadWebhook
      summary: Read a webhook and its status
      responses:
        "200":
          description: The webhook.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Webhook"
        "404":
          $ref: "#/components/responses/Error"
          description: The webhook does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    patch:
      operationId: updateWebhook
      summary: Change a webhook
      description: A member that is left out stays, and a filter that is null is cleared.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WebhookSettings"
      responses:
        "200":
          description: The webhook.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Webhook"
        "404":
          $ref: "#/components/responses/Error"
          description: The webhook does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteWebhook
      summary: Delete a webhook
      responses:
        "204": { description: It is gone. }
        "404":
          $ref: "#/components/responses/Error"
          description: The webhook does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/webhooks/{webhook}/rotate:
    parameters:
      - { name: webhook, in: path, required: true, schema: { type: string } }
    post:
      operationId: rotateWebhookSecret
      summary: Give a webhook a new signing secret
      description: The old secret signs beside it for a day, unless it is revoked.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                revoke: { type: boolean, default: false }
      responses:
        "200":
          description: The webhook, with its secret, which is not shown again.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Webhook"
                required: [secret]
        "404":
          $ref: "#/components/responses/Error"
          description: The webhook does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/webhooks/{webhook}/replay:
    parameters:
      - { name: webhook, in: path, required: true, schema: { type: string } }
    post:
      operationId: replayWebhook
      summary: Go on delivering after a cursor
      description: Without a cursor, delivery starts at the oldest event that is kept.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                cursor: { type: string }
      responses:
        "200":
          description: The webhook.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Webhook"
        "404":
          $ref: "#/components/responses/Error"
          description: The webhook does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

  /management/v1/webhooks/{webhook}/test:
    parameters:
      - { name: webhook, in: path, required: true, schema: { type: string } }
    post:
      operationId: testWebhook
      summary: Send a test message
      responses:
        "200":
          description: What the receiver did with it.
          content:
            application/json:
              schema:
                type: object
                required: [delivered]
                properties:
                  delivered: { type: boolean }
                  failure: { type: string }
        "404":
          $ref: "#/components/responses/Error"
          description: The webhook does not exist.
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Error" }

components:
  parameters:
    dry-run-page-token:
      name: pageToken
      in: query
      description: For a dry run. The `next-page-token` of the page before.
      schema: { type: string }
    dry-run-page-size:
      name: pageSize
      in: query
      description: For a dry run. A page has at most 100 tables.
      schema: { type: integer, minimum: 1 }
    warehouse:
      name: warehouse
      in: path
      required: true
      schema: { type: string }
      example: default
    namespace:
      name: namespace
      in: path
      required: true
      description: The levels, joined by U+001F (`%1F`).
      schema: { type: string }
    idempotency-key:
      name: Idempotency-Key
      in: header
      description: Makes the request safe to send again. A repeat gets the first answer.
      schema: { type: string, format: uuid }

  responses:
    Healthy:
      description: All is well.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: { const: ok }
    Error:
      description: The request failed.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    TablesInTheWay:
      description: No table was changed, because of these.
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Error"
              - properties:
                  tables: { $ref: "#/components/schemas/RefOutcomes" }
    Warehouse:
      description: The warehouse.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Warehouse" }
    Job:
      description: The job.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Job" }
    Schedule:
      description: Its own settings, and those that hold for it.
      content:
        application/json:
          schema:
            type: object
            required: [schedule, effective]
            properties:
              schedule: { $ref: "#/components/schemas/Schedule" }
              effective:
                type: object
                additionalProperties: { $ref: "#/components/schemas/ScheduledTask" }
    ScheduleOutcome:
      description: The answer to a preset or a dry run.
      content:
        application/json:
          schema:
            type: object
            required: [dry-run, schedule, warnings]
            additionalProperties: false
            properties:
              dry-run: { type: boolean }
              schedule: { $ref: "#/components/schemas/Schedule" }
              warnings: { type: array, items: { type: string } }
              next-page-token: { type: string }
              tables:
                description: For a dry run. A task that would do nothing to a table is left out.
                type: array
                items:
                  type: object
                  required: [namespace, name, tasks]
                  properties:
                    namespace: { type: array, items: { type: string } }
                    name: { type: string }
                    tasks:
                      type: object
                      additionalProperties:
                        type: object
                        additionalProperties: false
                        properties:
                          would: { type: string }
                          error: { type: string }
    Jobs:
      description: One page.
      content:
        application/json:
          schema:
            type: object
            required: [jobs]
            properties:
              jobs:
                type: array
                items: { $ref: "#/components/schemas/Job" }
              next-page-token: { type: string }
    Access:
      description: One page. Admins come first, and then the oldest grants.
      content:
        application/json:
          schema:
            type: object
            required: [complete, access]
            properties:
              complete:
                description: False if OIDC tokens can name roles that the report cannot know of.
                type: boolean
              access:
                type: array
                items:
                  type: object
                  required: [privileges]
                  additionalProperties: false
                  properties:
                    principal:
                      description: If absent, the line is about whoever's token names the role.
                      type: string
                    enabled: { type: boolean }
                    role: { type: string }
                    admin: { const: true }
                    privileges: { type: array, items: { enum: [read, write, create, manage] } }
                    grant: { $ref: "#/components/schemas/Grant" }
              next-page-token: { type: string }
    Privileges:
      description: All that the caller holds there, with what is inherited or implied.
      content:
        application/json:
          schema:
            type: object
            required: [privileges]
            properties:
              privileges:
                type: array
                items: { enum: [read, write, create, manage] }
    Credential:
      description: The principal's secret, which cannot be read again.
      content:
        application/json:
          schema:
            type: object
            required: [name]
            properties:
              name: { type: string }
              client-id: { type: string }
              client-secret: { type: string }
    NoSuchWarehouse:
      description: The warehouse does not exist.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    KeyReused:
      description: The Idempotency-Key was first sent with another request.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    Unavailable:
      description: The server is overloaded or cannot reach its database. Nothing took effect.
      headers:
        Retry-After:
          description: Seconds to wait before sending the request again.
          schema: { type: integer }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }

  schemas:
    WebhookSettings:
      type: object
      properties:
        name: { type: string, pattern: "^[-._a-zA-Z0-9]{1,128}$" }
        url: { type: string, description: Under one of the server's `--allow-webhook` prefixes. }
        warehouse: { type: [string, "null"] }
        namespace: { type: [array, "null"], items: { type: string } }
        table: { type: [string, "null"], description: Needs `namespace`. }
        operations: { type: [array, "null"], items: { type: string } }
        enabled: { type: boolean, default: true }

    Webhook:
      type: object
      required: [name, url, enabled, status]
      properties:
        name: { type: string }
        url: { type: string }
        warehouse: { type: string }
        namespace: { type: array, items: { type: string } }
        table: { type: string }
        operations: { type: array, items: { type: string } }
        enabled: { type: boolean }
        secret: { type: string }
        status:
          type: object
          required: [declared, cursor, lag-events, lag-ms, failures, missed-events]
          properties:
            declared: { type: boolean }
            cursor: { type: string, description: Nothing up to here is left to deliver. }
            lag-events: { type: integer, description: "Events after the cursor, wanted or not." }
            lag-ms: { type: integer, description: The age of the first of those. }
            failures: { type: integer, description: Since the last delivery. }
            missed-events: { type: integer, description: Trimmed before their delivery. }
            last-error: { type: string }
            last-error-ms: { type: integer }
            last-delivery-ms: { type: integer }

    RestoreRequest:
      type: object
      description: It needs `as-of` or `as-of-ms`.
      additionalProperties: false
      properties:
        as-of: { $ref: "#/components/schemas/Time" }
        as-of-ms: { type: integer, format: int64, description: Milliseconds since 1970. }
        dry-run: { type: boolean, default: false }

    RestoreReport:
      type: object
      required: [dry-run, as-of, as-of-ms, obstacles, namespaces, tables]
      properties:
        dry-run: { type: boolean }
        as-of: { type: string, format: date-time }
        as-of-ms: { type: integer, format: int64 }
        undo-as-of:
          type: string
          format: date-time
          description: A restore to this time undoes this one. A dry run has none.
        undo-as-of-ms: { type: integer, format: int64 }
        obstacles:
          description: Only a dry run can have any.
          type: array
          items:
            type: object
            required: [namespace, name, code, message]
            properties:
              namespace: { type: array, items: { type: string } }
              name: { type: string }
              code:
                type: string
                enum: [files-gone, table-gone, state-unknown, state-unavailable, location-taken,
                       name-taken, protected]
              message: { type: string }
        namespaces:
          description: The dropped namespaces that come back.
          type: array
          items: { type: array, items: { type: string } }
        tables:
          description: Under the names that they end with. A view that gives way is listed too.
          type: array
          items:
            type: object
            required: [namespace, name, outcome, steps]
            properties:
              namespace: { type: array, items: { type: string } }
              name: { type: string }
              outcome: { type: string, enum: [restored, unchanged, kept, blocked] }
              steps: { type: array, items: { $ref: "#/components/schemas/RestoreStep" } }

    RestoreStep:
      type: object
      required: [action]
      properties:
        action:
          type: string
          enum: [undrop, register, set-snapshot, set-schema, set-spec, set-sort-order, rename]
        from: { type: [integer, "null"], format: int64 }
        to: { type: [integer, "null"], format: int64 }
        id: { type: integer, description: Of the dropped table. }
        source: { type: object, description: The `namespace` and `name` that a rename leaves. }
        metadata-location: { type: string }
        aside:
          type: object
          description: The `namespace` and `name` of what had been registered over the table.

    Time:
      type: string
      description: >-
        In a request, instead of the twin that ends in `-ms`. An RFC 3339 time with its zone; a
        date, for its start in UTC; `now`; or a duration, for that long ago.
      examples: ["2025-03-04T09:30:00+01:00", "2025-03-04", 7d]
    Duration:
      type: string
      description: >-
        In a request, instead of the twin that ends in `-ms`. Numbers with the units `ms`, `s`, `m`,
        `h`, `d` and `w`, which may be spelled out.
      examples: [30s, 1h30m, 7 days]
    Principal:
      type: object
      required: [name, roles]
      additionalProperties: false
      properties:
        name: { type: string }
        client-id: { type: string, description: Absent if the principal has no secret. }
        enabled: { type: boolean, default: true }
        trusted: { type: boolean, default: false, description: It may act for its users. }
        roles: { type: array, items: { type: string } }
    Read:
      type: object
      required: [timestamp-ms, principal, engines, operations, warehouse, namespace, name, kind]
      additionalProperties: false
      properties:
        timestamp-ms: { type: integer, format: int64, description: Of the hour's first read. }
        principal: { type: string }
        engines: { type: array, items: { type: string }, description: Those that acted for it. }
        operations: { type: array, items: { enum: [credentials, load, plan, sign] } }
        warehouse: { type: string }
        namespace: { type: array, minItems: 1, items: { type: string } }
        name: { type: string }
        kind: { enum: [table, view, function] }
    Ref:
      type: object
      required: [name, type]
      additionalProperties: false
      properties:
        name: { type: string }
        type: { enum: [branch, tag] }
        snapshot-id: { type: [integer, string], description: By default the current snapshot. }
        max-ref-age: { $ref: "#/components/schemas/Duration" }
        max-ref-age-ms: { type: integer, format: int64, minimum: 1 }
        max-snapshot-age: { $ref: "#/components/schemas/Duration" }
        max-snapshot-age-ms: { type: integer, format: int64, minimum: 1 }
        min-snapshots-to-keep: { type: integer, minimum: 1 }
    RefOutcomes:
      type: array
      items:
        type: object
        required: [namespace, name, outcome]
        additionalProperties: false
        properties:
          namespace: { type: array, items: { type: string } }
          name: { type: string }
          outcome:
            enum:
              [created, empty, name-taken, fast-forward, up-to-date, no-branch, diverged, not-a-branch]
          snapshot-id: { type: integer, format: int64, description: That of the ref. }
          main-snapshot-id: { type: integer, format: int64, description: Before a publish. }
    SchemaSizes:
      type: array
      items:
        type: object
        required: [schema-id, column-count]
        properties:
          schema-id: { type: integer }
          column-count: { type: integer, description: At every depth. }
    TableOutline:
      type: object
      required:
        [uuid, format-version, location, metadata-location, properties, current-schema-id, schemas,
         last-updated-ms, snapshot-count, partition-fields, sort-order]
      additionalProperties: false
      properties:
        uuid: { type: string }
        format-version: { type: integer }
        location: { type: string }
        metadata-location: { type: string }
        properties: { type: object, additionalProperties: { type: string } }
        current-schema-id: { type: integer }
        schemas: { $ref: "#/components/schemas/SchemaSizes" }
        last-updated-ms: { type: integer, format: int64 }
        snapshot-count: { type: integer }
        current-snapshot: { type: object, description: As in the table's metadata. }
        partition-fields:
          type: array
          items:
            type: object
            required: [name, transform]
            properties:
              name: { type: string }
              column: { type: string, description: Absent if the current schema lacks it. }
              transform: { type: string }
        sort-order:
          type: array
          items:
            type: object
            required: [transform, direction, null-order]
            properties:
              column: { type: string, description: Absent if the current schema lacks it. }
              transform: { type: string }
              direction: { type: string, enum: [asc, desc] }
              null-order: { type: string, enum: [nulls-first, nulls-last] }
    ViewOutline:
      type: object
      required:
        [uuid, format-version, location, metadata-location, properties, current-schema-id, schemas,
         current-version-id, versions, version]
      additionalProperties: false
      properties:
        uuid: { type: string }
        format-version: { type: integer }
        location: { type: string }
        metadata-location: { type: string }
        properties: { type: object, additionalProperties: { type: string } }
        current-schema-id: { type: integer }
        schemas: { $ref: "#/components/schemas/SchemaSizes" }
        current-version-id: { type: integer }
        versions:
          type: array
          items:
            type: object
            required: [version-id, timestamp-ms]
            properties:
              version-id: { type: integer }
              timestamp-ms: { type: integer, format: int64 }
        version: { type: object, description: As in the view's metadata. }
    Columns:
      type: object
      required: [schema-id, total, columns]
      additionalProperties: false
      properties:
        schema-id: { type: integer }
        total: { type: integer, description: How many columns match. }
        columns:
          type: array
          items:
            type: object
            required: [id, name, depth, type, required]
            properties:
              id: { type: integer }
              name: { type: string }
              depth: { type: integer }
              type: { type: string }
              required: { type: boolean }
              doc: { type: string }
              identifier: { type: boolean }
        next-page-token: { type: string }
    ColumnChanges:
      type: object
      required: [total, changes]
      additionalProperties: false
      properties:
        total: { type: integer }
        changes:
          type: array
          items:
            type: object
            required: [id, name, change]
            properties:
              id: { type: integer }
              name: { type: string }
              change:
                type: string
                enum: [added, dropped, renamed, type, nullability, doc, initial-default, write-default]
              from: { type: string }
              to: { type: string }
        next-page-token: { type: string }
    TableGrowth:
      type: object
      required: [points]
      additionalProperties: false
      properties:
        points:
          type: array
          items:
            type: object
            required: [timestamp-ms, snapshot-id]
            properties:
              timestamp-ms: { type: integer, format: int64 }
              snapshot-id: { type: integer, format: int64 }
              records: { type: integer, format: int64 }
              files: { type: integer, format: int64 }
              bytes: { type: integer, format: int64 }
    TableHistory:
      description: Only the first page has the refs, the schemas and the specs, and not with `only`.
      type: object
      required: [events, snapshots, changes]
      additionalProperties: false
      properties:
        events:
          type: object
          required: [complete]
          properties:
            complete: { type: boolean, description: None of the table's events was deleted. }
            since-ms: { type: integer, format: int64 }
        refs: { type: object }
        current-schema-id: { type: integer }
        schemas: { type: array, items: { type: object } }
        default-spec-id: { type: integer }
        partition-specs: { type: array, items: { type: object } }
        snapshots:
          type: array
          items:
            type: object
            required: [snapshot, on-main]
            properties:
              snapshot: { type: object, description: As in the table's metadata. }
              on-main: { type: boolean }
              refs:
                description: The branches and tags that point at it, if there are any.
                type: array
                items:
                  type: object
                  required: [name, type]
                  properties:
                    name: { type: string }
                    type: { type: string, enum: [branch, tag] }
              principal: { type: string }
              engine: { type: string }
              timestamp-ms: { type: integer, format: int64 }
              version: { type: integer, format: int64 }
        changes:
          type: array
          items:
            type: object
            required: [principal, timestamp-ms, version, operation]
            properties:
              principal: { type: string }
              engine: { type: string, description: That acted for the principal. }
              timestamp-ms: { type: integer, format: int64 }
              version: { type: integer, format: int64 }
              operation: { type: string }
              detail: { type: string }
              effects: { type: object }
        next-page-token: { type: string }
    FileTotals:
      type: object
      required: [files, bytes, records]
      additionalProperties: { type: [integer, object] }
    TableHealth:
      type: object
      required: [advice, complete, snapshots, manifests, data, file-sizes, partitions, conflicts]
      additionalProperties: false
      properties:
        advice:
          type: array
          items:
            type: object
            required: [code, message]
            additionalProperties: false
            properties:
              code: { type: string }
              message: { type: string }
              action:
                description: The request that clears it, unless the remedy takes a person's judgement.
                type: object
                required: [method, path, body]
                additionalProperties: false
                properties:
                  method: { type: string }
                  path: { type: string }
                  body: { type: object }
        complete: { type: boolean, description: Every file was counted. }
        current-snapshot-id: { type: integer, format: int64 }
        metadata-bytes: { type: integer }
        snapshots: { type: object, required: [count, branches, tags] }
        manifests: { type: object, required: [data, deletes, bytes] }
        data: { $ref: "#/components/schemas/FileTotals" }
        position-deletes: { $ref: "#/components/schemas/FileTotals" }
        equality-deletes: { $ref: "#/components/schemas/FileTotals" }
        dangling-deletes: { type: integer, description: Delete files that apply to no data file. }
        storage:
          description: The files of all snapshots, and the metadata files.
          type: object
          required: [complete, total, data, deletes, manifests, manifest-lists, metadata-files,
                     statistics, only-in-other-snapshots, old-metadata-files]
          properties:
            complete: { type: boolean }
          additionalProperties:
            type: object
            required: [files, bytes]
            additionalProperties: { type: integer }
        file-sizes: { type: array, items: { $ref: "#/components/schemas/FileTotals" } }
        partitions:
          type: object
          required: [complete, count, median-bytes, largest, most-files]
        conflicts: { type: object, required: [last-hour, last-day] }
    Error:
      description: The same form as errors on Iceberg's routes.
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [message, type, code]
          properties:
            message:
              description: For people. Names the field or the object, and the cause.
              type: string
            type:
              description: For programs.
              type: string
              examples: [NoSuchNamespaceException]
            code:
              description: The HTTP status.
              type: integer
              minimum: 400
              maximum: 599
    Warehouse:
      type: object
      required: [name, location, s3]
      properties:
        name: { type: string }
        location: { type: string }
        s3:
          $ref: "#/components/schemas/S3Settings"
          description: The settings that were given, less the secret key.
          not: { required: [secret-access-key] }
        hdfs:
          $ref: "#/components/schemas/HdfsSettings"
          description: The settings that were given, if any, less the keytab.
          not: { required: [keytab] }
        adls:
          $ref: "#/components/schemas/AdlsSettings"
          description: The settings that were given, if any, less the secrets.
          not: { anyOf: [{ required: [account-key] }, { required: [client-secret] }] }
        gcs:
          $ref: "#/components/schemas/GcsSettings"
          description: The settings that were given, if any, less the key.
          not: { required: [service-account-key] }
        storage-status:
          description: Whether its stores answer the replica that was asked.
          type: object
          required: [state, outages]
          additionalProperties: false
          properties:
            state:
              description: It is `unknown` if the warehouse cannot be opened.
              enum: [up, down, unknown]
            outages:
              description: The buckets, folders and token services that have stopped answering.
              type: array
              items:
                type: object
                required: [store, since-ms]
                additionalProperties: false
                properties:
                  store: { type: string }
                  since-ms: { type: integer }
    InventoryIsComplete:
      description: False while tables are yet to be indexed, or changes are overdue.
      type: boolean
    FoundTable:
      description: The first three figures are of the current snapshot. Unknown ones are left out.
      type: object
      required: [namespace, name, type, advice]
      properties:
        namespace: { type: array, items: { type: string } }
        name: { type: string }
        type: { type: string, enum: [table, view] }
        comment: { type: string, description: Its first 1000 bytes. }
        bytes: { type: integer }
        files: { type: integer }
        records: { type: integer }
        snapshots: { type: integer }
        last-commit-ms: { type: integer }
        last-commit-by: { type: string }
        advice: { type: array, items: { type: string }, description: The most urgent first. }
        examined-at-ms: { type: integer, description: When its manifests were read for advice. }
    Totals:
      type: object
      required: [tables, views, bytes, files, records, snapshots, with-advice]
      properties:
        tables: { type: integer }
        views: { type: integer }
        bytes: { type: integer }
        files: { type: integer }
        records: { type: integer }
        snapshots: { type: integer }
        with-advice: { type: integer }
    DroppedTable:
      type: object
      required: [id, namespace, name, metadata-location, dropped-by, dropped-at-ms, expires-at-ms]
      additionalProperties: false
      properties:
        id: { type: integer }
        namespace: { type: array, items: { type: string } }
        name: { type: string }
        table-uuid: { type: string }
        metadata-location: { type: string }
        dropped-by: { type: string }
        dropped-at-ms: { type: integer }
        expires-at-ms: { type: integer, description: Until when it can be brought back. }
        purge-job-id: { type: integer, description: The purge that starts then. }
    RecursiveDrop:
      type: object
      required: [dry-run, namespaces, entries, obstacles]
      additionalProperties: false
      properties:
        dry-run: { type: boolean }
        namespaces: { type: array, items: { type: array, items: { type: string } } }
        entries:
          type: array
          items:
            type: object
            required: [kind, namespace, name, metadata-location]
            additionalProperties: false
            properties:
              kind: { type: string, enum: [table, view, function] }
              namespace: { type: array, items: { type: string } }
              name: { type: string }
              metadata-location: { type: string }
        obstacles:
          type: array
          items:
            type: object
            required: [type, namespace, message]
            additionalProperties: false
            properties:
              type: { type: string, enum: [protected, unrestorable] }
              namespace: { type: array, items: { type: string } }
              name: { type: string, description: Absent if the obstacle is the namespace. }
              message: { type: string }
    Protection:
      type: object
      required: [protected, own]
      additionalProperties: false
      properties:
        protected: { type: boolean, description: By its own protection or a namespace's. }
        own: { type: boolean }
        inherited-from:
          description: The innermost protected namespace above it.
          type: array
          items: { type: string }
    Role:
      type: object
      required: [name]
      properties:
        name: { type: string }
        members:
          description: Names of principals. A listing leaves them out.
          type: array
          items: { type: string }
        managers:
          description: Principals that may change the members. Absent if there are none.
          type: array
          items: { type: string }
    RolesLeft:
      type: array
      items:
        type: object
        required: [name, transferred]
        properties:
          name: { type: string }
          transferred: { type: boolean }
    Grantee:
      type: object
      oneOf: [{ required: [principal] }, { required: [role] }]
      additionalProperties: false
      properties:
        principal: { type: string }
        role: { type: string }
    Grant:
      description: To a principal or a role, on the narrowest object that it names.
      type: object
      allOf: [{ oneOf: [{ required: [privilege] }, { required: [privileges] }] }]
      oneOf: [{ required: [principal] }, { required: [role] }]
      additionalProperties: false
      properties:
        principal: { type: string }
        role: { type: string }
        privilege: { enum: [read, write, create, manage] }
        privileges:
          description: Several at once, in a request. An answer has one grant for each.
          type: array
          minItems: 1
          items: { enum: [read, write, create, manage] }
        warehouse: { type: string, default: default }
        namespace:
          description: The levels. A request may give a single level as a string.
          type: [array, string]
          items: { type: string }
        table: { type: string }
        view: { type: string }
        function: { type: string }
    DailyWindow:
      description: The hours in which a task may start work. The time zone is UTC unless it is named.
      type: string
      examples: ["22:00-06:00 Europe/London", "10pm to 6am"]
    Schedule:
      type: object
      properties:
        preset:
          description: In a request. Turns on every task, with any settings that are given beside it.
          type: string
          enum: [managed]
        dry-run:
          description: In a request. Says what the tasks would do now, and changes nothing.
          type: boolean
          default: false
        window:
          $ref: "#/components/schemas/DailyWindow"
          description: In a request. The window of each task that has none of its own.
        remove-old-metadata:
          type: object
          properties:
            enabled: { type: boolean, default: true }
            interval: { $ref: "#/components/schemas/Duration" }
            interval-ms: { type: integer, format: int64, minimum: 60000 }
            window: { $ref: "#/components/schemas/DailyWindow" }
            age: { $ref: "#/components/schemas/Duration" }
            age-ms: { type: integer, format: int64, minimum: 3600000 }
        rewrite-manifests:
          type: object
          properties:
            enabled: { type: boolean, default: true }
            interval: { $ref: "#/components/schemas/Duration" }
            interval-ms: { type: integer, format: int64, minimum: 60000 }
            window: { $ref: "#/components/schemas/DailyWindow" }
        expire-snapshots:
          type: object
          properties:
            enabled: { type: boolean, default: true }
            interval: { $ref: "#/components/schemas/Duration" }
            interval-ms: { type: integer, format: int64, minimum: 60000 }
            window: { $ref: "#/components/schemas/DailyWindow" }
            age: { $ref: "#/components/schemas/Duration" }
            age-ms: { type: integer, format: int64, minimum: 3600000 }
            retain-last: { type: integer, minimum: 1 }
        compact:
          type: object
          properties:
            enabled: { type: boolean, default: true }
            interval: { $ref: "#/components/schemas/Duration" }
            interval-ms: { type: integer, format: int64, minimum: 60000 }
            window: { $ref: "#/components/schemas/DailyWindow" }
            strategy: { enum: [binpack, sort, zorder] }
            zorder-by: { type: array, maxItems: 16, items: { type: string } }
            max-partitions: { type: integer, minimum: 1, maximum: 1000, default: 1000 }
            max-bytes: { type: integer, format: int64, minimum: 1, default: 107374182400 }
            quiet: { $ref: "#/components/schemas/Duration" }
            quiet-ms: { type: integer, format: int64, minimum: 0, default: 600000 }
        remove-orphans:
          type: object
          properties:
            enabled: { type: boolean, default: true }
            interval: { $ref: "#/components/schemas/Duration" }
            interval-ms: { type: integer, format: int64, minimum: 60000 }
            window: { $ref: "#/components/schemas/DailyWindow" }
            age: { $ref: "#/components/schemas/Duration" }
            age-ms: { type: integer, format: int64, minimum: 86400000, default: 259200000 }
            dry-run: { type: boolean, default: true }
    ScheduledTask:
      type: object
      required: [enabled, set-on, failures]
      properties:
        enabled: { type: boolean }
        interval-ms: { type: integer, format: int64 }
        age-ms: { type: integer, format: int64 }
        retain-last: { type: integer }
        dry-run: { type: boolean }
        window: { $ref: "#/components/schemas/DailyWindow" }
        set-on: { type: string, enum: [table, namespace, warehouse] }
        namespace: { type: array, items: { type: string } }
        due-ms: { type: integer, format: int64 }
        started-ms: { type: integer, format: int64 }
        finished-ms: { type: integer, format: int64 }
        failures:
          type: array
          maxItems: 100
          items:
            type: object
            required: [namespace, name, error, timestamp-ms]
            properties:
              namespace: { type: array, items: { type: string } }
              name: { type: string }
              error: { type: string }
              timestamp-ms: { type: integer, format: int64 }
    JobState: { type: string, enum: [waiting, running, done, failed, cancelled] }
    Job:
      type: object
      required: [id, kind, namespace, name, state, failures, metadata-location, created-ms]
      properties:
        id: { type: integer, format: int64 }
        kind: { type: string }
        namespace: { type: array, items: { type: string } }
        name: { type: string }
        state: { $ref: "#/components/schemas/JobState" }
        dry-run: { type: boolean, description: The job only reports what it would do. }
        failures: { type: integer }
        metadata-location: { type: string }
        principal: { type: string }
        cancelled-by: { type: string }
        error: { type: string }
        progress: { type: object }
        result: { type: object }
        created-ms: { type: integer, format: int64 }
        due-ms: { type: integer, format: int64 }
        started-ms: { type: integer, format: int64 }
        finished-ms: { type: integer, format: int64 }
    Event:
      type: object
      required: [position, change-id, timestamp-ms, principal, operation, version]
      properties:
        position: { type: integer, format: int64, minimum: 1 }
        change-id: { type: string, format: uuid, description: Shared by one request's events. }
        timestamp-ms: { type: integer, format: int64 }
        principal: { type: string }
        engine: { type: string, description: The trusted engine that acted for the principal. }
        operation: { type: string }
        warehouse: { type: string }
        namespace: { type: array, minItems: 1, items: { type: string } }
        name: { type: string }
        version: { type: integer, format: int64, description: "The object's, after the change." }
        metadata-location: { type: string }
        detail: { type: string }
        refs:
          description: The branches and tags that the change moved, `main` first.
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: { type: string }
              type: { type: string, enum: [branch, tag] }
              previous-snapshot-id: { type: integer, format: int64 }
              snapshot-id: { type: integer, format: int64 }
              operation: { type: string }
              added-records: { type: integer, format: int64 }
              deleted-records: { type: integer, format: int64 }
              added-position-deletes: { type: integer, format: int64 }
              added-equality-deletes: { type: integer, format: int64 }
              total-records: { type: integer, format: int64 }
        refs-truncated: { type: boolean }
    WarehouseChange:
      type: object
      additionalProperties: false
      properties:
        name:
          description: Not only dots, and not a word that can follow `/v1/`, such as `config`.
          type: string
          pattern: "^[A-Za-z0-9._-]{1,128}$"
        location:
          description: >-
            An `s3://`, `abfss://`, `gs://`, `hdfs://` or `file://` URL, or an absolute path, of at
            most 512 bytes.
          type: string
        storage-status: { description: Ignored. }
        s3:
          anyOf:
            - $ref: "#/components/schemas/S3Settings"
            - type: "null"
        hdfs:
          anyOf:
            - $ref: "#/components/schemas/HdfsSettings"
            - type: "null"
        adls:
          anyOf:
            - $ref: "#/components/schemas/AdlsSettings"
            - type: "null"
        gcs:
          anyOf:
            - $ref: "#/components/schemas/GcsSettings"
            - type: "null"
    AdlsSettings:
      description: >-
        Without `account-key` or `client-secret` the server uses its own identity, and takes only
        `account`, `engine-endpoint` and `vend-credentials`.
      type: object
      additionalProperties: false
      properties:
        account: { type: [string, "null"], description: The storage account. }
        account-key: { type: [string, "null"], writeOnly: true }
        tenant-id: { type: [string, "null"] }
        client-id: { type: [string, "null"] }
        client-secret: { type: [string, "null"], writeOnly: true }
        authority-host: { type: [string, "null"], description: The URL of Entra ID. }
        endpoint-suffix: { type: [string, "null"], description: Such as `core.windows.net`. }
        endpoint: { type: [string, "null"], description: The URL of the Blob service. }
        engine-endpoint: { type: [string, "null"], description: "By default, `endpoint`." }
        vend-credentials: { type: [boolean, "null"], default: false }
    GcsSettings:
      description: Each endpoint needs a `service-account-key`. By default it is the server's.
      type: object
      additionalProperties: false
      properties:
        service-account-key:
          description: >-
            The text of a JSON key file, as it is or in base64. Without it, the server uses its own
            identity.
          type: [string, "null"]
          writeOnly: true
        service-account: { type: [string, "null"], description: One to impersonate. }
        project-id: { type: [string, "null"], description: What engines are told. }
        vend-credentials: { type: [boolean, "null"], default: false }
        endpoint: { type: [string, "null"] }
        engine-endpoint: { type: [string, "null"], description: "By default, `endpoint`." }
        token-endpoint: { type: [string, "null"], description: Overrides the key's `token_uri`. }
        sts-endpoint: { type: [string, "null"] }
        iam-endpoint: { type: [string, "null"] }
    HdfsSettings:
      type: object
      additionalProperties: false
      properties:
        nameservices:
          description: >-
            Clusters besides the server's, as `NAME,ALIAS=URL,URL;NAME=URL`. The server's identity
            is never used on them.
          type: [string, "null"]
        user: { type: [string, "null"], description: For clusters without Kerberos. }
        principal: { type: [string, "null"], description: The Kerberos principal. }
        keytab:
          description: The principal's keytab, in base64.
          type: [string, "null"]
          writeOnly: true
    S3Settings:
      type: object
      additionalProperties: false
      properties:
        endpoint: { type: [string, "null"], description: "By default, Amazon's." }
        engine-endpoint:
          description: Where engines reach the same store. By default, `endpoint`.
          type: [string, "null"]
        sts-endpoint: { type: [string, "null"], description: "By default `endpoint`, or Amazon's." }
        region: { type: [string, "null"] }
        path-style: { type: [boolean, "null"], default: false }
        conditional-writes: { type: [boolean, "null"], default: true }
        batch-delete: { type: [boolean, "null"], default: true }
        sse: { enum: [s3, kms, null] }
        kms-key-id: { type: [string, "null"] }
        role-arn: { type: [string, "null"], description: Assumed for vended credentials. }
        external-id: { type: [string, "null"], description: Sent with `role-arn`. }
        vend-credentials: { type: [boolean, "null"], default: false }
        remote-signing: { type: [boolean, "null"], default: true }
        access-key-id:
          description: Without it, the server uses its own credentials.
          type: [string, "null"]
        secret-access-key: { type: [string, "null"], writeOnly: true }
    FunctionRegistration:
      type: object
      required: [name]
      oneOf:
        - required: [metadata-location]
        - required: [metadata]
      properties:
        name: { type: string }
        metadata-location:
          description: A metadata file that is already in storage.
          type: string
        metadata:
          $ref: "#/components/schemas/FunctionMetadata"
          description: Metadata for the server to write to a new file.
        overwrite:
          description: Replace a function of the same name.
          type: boolean
          default: false
    Function:
      type: object
      required: [metadata-location, metadata]
      properties:
        metadata-location: { type: string }
        metadata: { $ref: "#/components/schemas/FunctionMetadata" }
    FunctionMetadata:
      description: A document in the format of Iceberg's UDF specification.
      type: object
