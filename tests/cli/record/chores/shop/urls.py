# Django has no type annotations.
# mypy: ignore-errors
from django.contrib import admin
from django.urls import path
from shop.models import Manual, Product, Supplier

admin.site.register(Supplier, search_fields=["name"])
admin.site.register(Manual, list_display=["name", "file"])
admin.site.register(
    Product,
    list_display=["name", "slug", "price", "aisle", "on_sale_from", "supplier"],
    list_filter=["aisle"],
    search_fields=["name"],
    autocomplete_fields=["supplier"],
    prepopulated_fields={"slug": ["name"]},
)

urlpatterns = [path("admin/", admin.site.urls)]
