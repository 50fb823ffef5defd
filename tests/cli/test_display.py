import json

PRODUCTS = "query,sku,name,photo,url\nlamp,s1,Desk lamp,https://cdn.shop.test/1.jpg,https://shop.test/1\n"


def test_images_are_offered_turned_on_with_a_notice_and_turned_off(run, project, tmp_path):
    (file := tmp_path / "products.csv").write_text(PRODUCTS)
    assert "(annotation configure --image-field photo)" in run("import", "--pairs", file).stdout
    assert "load images from cdn.shop.test" in run("configure", "--image-field", "photo").stdout
    run("configure", "--markdown")
    assert (project.settings.image_fields, project.settings.markdown) == (("photo",), True)
    assert json.loads(run("configure", "--image-field", "", "--json").stdout)["image_fields"] == []

    said = run("import", "--pairs", file, "--column", "image=photo", "--column", "link=url").stdout
    assert '"photo" as an image' in said and "cdn.shop.test" in said
    assert project.next_pairs("ann")[0].link == "https://shop.test/1"
