{% snapshot snap_product %}
{{ config(schema='history', unique_key='product_cd', strategy='check', check_cols='all') }}
select * from {{ ref('dim_product') }}
{% endsnapshot %}
